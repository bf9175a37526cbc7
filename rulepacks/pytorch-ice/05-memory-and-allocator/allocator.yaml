rationale: Storage on the device comes from the allocator that is installed for its type.
rows:
  - id: "5.1"
    order: 38
    priority: 1
    path: both
    title: "A device allocator derives from `c10::Allocator`"
    fix: "Derive the allocator from `c10::DeviceAllocator` or `c10::Allocator`."
  - id: "5.2"
    order: 39
    priority: 1
    path: both
    title: "The allocator is installed for the device"
    fix: "Use `REGISTER_ALLOCATOR` or `c10::SetAllocator`."
let:
  # PyTorch asks CUDA's hooks for the allocator.
  install: >-
    first(call for call in allocator_installs if call.text.startswith("REGISTER_ALLOCATOR")) or first(allocator_installs)
    or (hook_part(["getCUDADeviceAllocator"]).at if dispatch_key == "CUDA" and hook_part(["getCUDADeviceAllocator"]).rank == 4 else none)
  installs_cpu_allocator: install.code.matches("Get\\w*CPUAllocator")
  # Whatever its name, the class beside the registration is the one that is installed.
  candidates: >-
    [each for each in allocator_classes if not is_host_allocator(each) and not each.name.matches("Workspace|Swap|CPU")]
    or [each for each in allocator_classes if each.file == install.file and not installs_cpu_allocator]
  nearest_first: >-
    [each for each in leaf_classes(candidates) if any(each.file == call.file for call in allocator_installs)] + candidates
  written: first(each for each in nearest_first if each.method("allocate").body == "real") or first(nearest_first)
  class_outcome: >-
    graded_parts([method_part(written, ["allocate"], install != none)], "") if written
    else lacks_class(none if installs_cpu_allocator else install, "a subclass of `c10::Allocator` or `c10::DeviceAllocator`")
  installation_outcome: >-
    lacks_registration(written, "`REGISTER_ALLOCATOR` and `SetAllocator` for the device") if not install
    else earns(1, install, f"The CPU's allocator is installed at {install.place}") if installs_cpu_allocator
    else earns(2, install, f"Installed at {install.place}")
points: class_outcome if row.id == "5.1" else installation_outcome
tests:
  - name: an allocator written for an older release
    sample: [bare, old_allocator]
    set: {pytorch_version: "2.13"}
    verified: true
    says: "would not compile against PyTorch 2.13: `allocate(size_t) const` at csrc/memory.cpp:2 overrides nothing"
    points: {"5.1": 1, "5.2": 2}
  - name: an allocator that lacks a pure virtual method
    sample: [bare, old_allocator]
    edit: [[csrc/memory.cpp, const override, override]]
    files: {requirements.txt: torch==2.13.0}
    says: lacks the pure virtual `copy_data
    points: {"5.1": 1, "5.2": 2}
  - name: a release that the bound allows fits it
    sample: [bare, old_allocator]
    files: {requirements.txt: torch>=2.1}
    points: 2
  - name: a version that is only guessed is held against nobody
    sample: [bare, old_allocator]
    points: 2
  - name: a test of the version chooses the signature
    sample: [bare, old_allocator]
    set: {pytorch_version: "2.13"}
    edit: [[csrc/memory.cpp, "struct", "#if TORCH_VERSION_MINOR < 3\nstruct"], [csrc/memory.cpp, "};\nstatic", "};\n#endif\nstatic"]]
    points: 2
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: in a fork, PyTorch's own allocators are not the vendor's
    sample: bare
    set: {path: fork}
    files:
      c10/xpu/alloc.cpp: |
        struct XPUAllocator : Allocator { DataPtr allocate(size_t n) { return sycl_get(n); } };
        REGISTER_ALLOCATOR(kXPU, &allocator);
    points: 0
  - name: side allocators are not the device allocator
    sample: bare
    files:
      csrc/side.cpp: |
        struct WorkspaceAllocator : c10::Allocator { DataPtr allocate(size_t n) { return drvScratch(n); } };
        struct PinnedAllocator : c10::Allocator { DataPtr allocate(size_t n) { return drvLocked(n); } };
    points: 0
  - name: two levels down, and never installed
    sample: bare
    files:
      csrc/pool.cpp: |
        struct Base : c10::DeviceAllocator {};
        struct Pool : Base { DataPtr allocate(size_t n) { return drvAllocate(n); } };
    points: {"5.1": 1, "5.2": 0}
  - name: the installed allocator may have any name
    sample: [bare, runtime]
    edit: [[csrc/memory.cpp, ToyAllocator, HostMappedAllocator]]
    points: 2
  - name: the object that the macro makes
    sample: [bare, runtime]
    edit: [[csrc/memory.cpp, "REGISTER_ALLOCATOR(at::kPrivateUse1, ", "at::AllocatorRegisterer<at::kPrivateUse1> entry("]]
    points: 2
