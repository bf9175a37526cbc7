rationale: Autocast on PrivateUse1 refuses to start unless the device module lists the dtypes that it supports.
rows:
  - {id: 11.4, order: 125, priority: 2, path: both, title: "`torch.<name>.get_amp_supported_dtype()`",
    names: [get_amp_supported_dtype], since: "2.1",
    fix: "Return the low-precision dtypes that the device supports."}
points: module_row(row.names)
tests:
  - name: real functions, re-exported by a star import
    sample: with_module
    files:
      torch_toy/toy.py: from .api import *
      torch_toy/api.py: |
        def get_amp_supported_dtype(*args):
            return driver.get_amp_supported_dtype(*args)
    points: {"*": 2}
  - name: the names in a comment, another class, a doc and a test earn nothing
    sample: with_module
    files:
      torch_toy/toy.py: |
        # To do: get_amp_supported_dtype
        class Other:
            def get_amp_supported_dtype(*args):
                return driver.get_amp_supported_dtype(*args)
      docs/api.md: get_amp_supported_dtype
      tests/toy.py: "def get_amp_supported_dtype(): return driver.run()"
    points: {"*": 0}
  - name: a fixed list of dtypes is the whole job
    sample: with_module
    files:
      torch_toy/toy.py: |
        import torch
        def get_amp_supported_dtype():
            return [torch.bfloat16]
    points: {11.4: 2}
