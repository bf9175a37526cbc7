# Backends that the tests in the rule files start from.
samples:
  # The script's output for a backend with one kernel. Tests edit it.
  dumped:
    dump.json: |
      {"format": 1, "device": "toy", "key": "PrivateUse1",
       "kernels": {"PrivateUse1": {"aten::abs": "kernel"}, "AutogradPrivateUse1": {"*": "default"}, "AutocastPrivateUse1": {}},
       "custom_operators": {}}
  # The least that is recognised as a backend on the PrivateUse1 path.
  bare:
    torch_toy/__init__.py: |
      import torch

      torch.utils.rename_privateuse1_backend("toy")
