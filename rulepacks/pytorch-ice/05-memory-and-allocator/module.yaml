rationale: Users find leaks and size their batches through the memory functions of the device module.
rows:
  - {id: 5.4, order: 41, priority: 2, path: both, title: "`torch.<name>.memory_allocated()`",
    names: [memory_allocated],
    fix: "Report the bytes that live tensors hold."}
  - {id: 5.5, order: 42, priority: 2, path: both, title: "`torch.<name>.empty_cache()`",
    names: [empty_cache],
    fix: "Add `empty_cache()`, to give unused blocks back to the driver."}
  - {id: 5.8, order: 45, priority: 3, path: both, title: "`torch.<name>.max_memory_allocated()`",
    names: [max_memory_allocated],
    fix: "Track and report the peak of allocated bytes."}
  - {id: 5.9, order: 46, priority: 3, path: both, title: "`torch.<name>.memory_reserved()`",
    names: [memory_reserved], not_capacity: true,
    fix: "Report the bytes that the caching allocator holds."}
  - {id: 5.10, order: 47, priority: 3, path: both, title: "A memory report, such as `memory_summary()`",
    names: [memory_summary], also: memory_stats,
    fix: "Add `memory_summary()` or `memory_stats()`."}
let:
  outcome: module_row(row.names)
  alternative: module_outcome(row.also) if row.also and outcome.points < 2 else none
  words: '" ".join(module_member(first(row.names)).words).lower()'
  reports_capacity: words.matches("limit|capacity|total") and not words.matches("reserv|cache|free")
points: >-
  alternative if alternative and alternative.points > outcome.points
  else earns(1, outcome.at, f"{outcome.evidence}, but gives the device's capacity, not what is reserved")
    if row.not_capacity and outcome.points == 2 and reports_capacity
  else outcome
tests:
  - name: real functions, re-exported by a star import
    sample: with_module
    files:
      torch_toy/toy.py: from .api import *
      torch_toy/api.py: |
        def memory_allocated(*args):
            return driver.memory_allocated(*args)
        def empty_cache(*args):
            return driver.empty_cache(*args)
        def max_memory_allocated(*args):
            return driver.max_memory_allocated(*args)
        def memory_reserved(*args):
            return driver.memory_reserved(*args)
        def memory_summary(*args):
            return driver.memory_summary(*args)
    points: {"*": 2}
  - name: the names in a comment, another class, a doc and a test earn nothing
    sample: with_module
    files:
      torch_toy/toy.py: |
        # To do: memory_allocated, empty_cache, max_memory_allocated, memory_reserved, memory_summary
        class Other:
            def memory_allocated(*args):
                return driver.memory_allocated(*args)
            def empty_cache(*args):
                return driver.empty_cache(*args)
            def max_memory_allocated(*args):
                return driver.max_memory_allocated(*args)
            def memory_reserved(*args):
                return driver.memory_reserved(*args)
            def memory_summary(*args):
                return driver.memory_summary(*args)
      docs/api.md: memory_allocated, empty_cache, max_memory_allocated, memory_reserved, memory_summary
      tests/toy.py: "def memory_allocated(): return driver.run()"
    points: {"*": 0}
  - name: the limit is not what is reserved, and statistics are a report
    sample: with_module
    files:
      torch_toy/toy.py: |
        def memory_stats():
            return driver.stats()
        def memory_reserved():
            "Bytes reserved."
            return memory_stats()["limit"]
        def memory_allocated():
            return 0
    points: {5.4: 1, 5.9: 1, 5.10: 2, "*": 0}
  - name: with no device module, one query stands for several
    sample: on_in_tree_key
    files:
      torch_ipu/core/model.py: "def get_memory_info(): return native.memory()"
    points: {5.5: 0, 5.9: 0, "*": 2}
