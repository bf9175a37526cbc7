rationale: Outside PrivateUse1, a device needs a type and a dispatch key of its own in PyTorch.
rows:
  - {id: 1.1.3, order: 3, priority: 1, path: fork, title: "A device type of its own",
    header: DeviceType.h,
    fix: "Add an enumerator to `DeviceType`."}
  - {id: 1.1.4, order: 4, priority: 1, path: fork, title: "A dispatch key of its own",
    header: DispatchKey.h,
    fix: "Add a backend component to `DispatchKey.h`."}
let:
  entry: fork_device_type if row.header == "DeviceType.h" else fork_dispatch_key
  use: first(guard_installs) or kept_guard or in_tree_guard or in_tree_block
points: >-
  earns(2, entry, f"`{entry.text}` is added at {entry.place}") if entry
  else earns(2, use, f"Met upstream: PyTorch owns `{dispatch_key}`" + (f", used at {use.place}" if use else ""))
    if path == "in-tree-key" or kept_guard
  else absent(f"an entry in `{row.header}` that upstream PyTorch lacks")
tests:
  - name: a fork adds both
    files:
      c10/core/DeviceType.h: |
        enum class DeviceType : int8_t {
          CPU = 0,
          TOY = 21,
        };
      c10/core/DispatchKey.h: |
        enum class DispatchKey : uint16_t {
          Undefined = 0,
          TOY,
        };
    points: {"*": 2}
  - name: a key that PyTorch owns is met upstream
    sample: on_in_tree_key
    points: {"*": 2}
  - name: a fork that keeps one of PyTorch's keys inherits both
    files:
      c10/core/DispatchKey.h: "enum class DispatchKey : uint16_t {\n  Undefined = 0,\n};\n"
      c10/cuda/guard.cpp: C10_REGISTER_GUARD_IMPL(CUDA, ToyGuard);
    points: {"*": 2}
    says: Met upstream
  - name: a comment adds nothing
    set: {path: fork}
    files:
      c10/core/DeviceType.h: |
        enum class DeviceType : int8_t {
          CPU = 0,
          // TOY = 21,
        };
      docs/DispatchKey.h: |
        enum class DispatchKey : uint16_t {
          TOY,
        };
    points: {"*": 0}
