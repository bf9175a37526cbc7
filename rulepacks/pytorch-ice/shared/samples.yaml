# Backends that the tests in the rule files start from.
samples:
  # The least that is recognised as a backend on the PrivateUse1 path.
  bare:
    torch_toy/__init__.py: |
      import torch

      torch.utils.rename_privateuse1_backend("toy")
