rationale: Scripts written for CUDA expect the same basic functions under `torch.<name>`.
rows:
  - {id: 9.1, order: 103, priority: 1, path: both, title: "`torch.<name>.is_available()`",
    names: [is_available],
    fix: "Define `is_available()` in the device module, and ask the driver."}
  - {id: 9.4, order: 106, priority: 2, path: both, title: "`torch.<name>.device_count()`",
    names: [device_count],
    fix: "Define `device_count()` in the device module, and ask the driver."}
  - {id: 9.5, order: 107, priority: 2, path: both, title: "`torch.<name>.synchronize()`",
    names: [synchronize],
    fix: "Define `synchronize()` in the device module, and wait for queued work."}
points: module_row(row.names)
tests:
  - name: real functions, re-exported by a star import
    sample: with_module
    files:
      torch_toy/toy.py: from .api import *
      torch_toy/api.py: |
        def is_available(*args):
            return driver.is_available(*args)
        def device_count(*args):
            return driver.device_count(*args)
        def synchronize(*args):
            return driver.synchronize(*args)
    points: {"*": 2}
  - name: the names in a comment, another class, a doc and a test earn nothing
    sample: with_module
    files:
      torch_toy/toy.py: |
        # To do: is_available, device_count, synchronize
        class Other:
            def is_available(*args):
                return driver.is_available(*args)
            def device_count(*args):
                return driver.device_count(*args)
            def synchronize(*args):
                return driver.synchronize(*args)
      docs/api.md: is_available, device_count, synchronize
      tests/toy.py: "def is_available(): return driver.run()"
    points: {"*": 0}
