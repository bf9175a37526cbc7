rationale: Copies overlap with compute only from page-locked memory.
rows:
  - id: "5.3"
    order: 40
    priority: 2
    path: both
    title: "A host allocator gives page-locked memory"
    fix: "Use `REGISTER_HOST_ALLOCATOR`, or return the allocator from `getPinnedMemoryAllocator`."
let:
  install: first(own_calls(["REGISTER_HOST_ALLOCATOR", "setHostAllocator"]))
  hook: hook_part(["getPinnedMemoryAllocator"])
  written: >-
    first(each for each in allocator_classes if is_host_allocator(each))
    or first(own_subclasses(["HostAllocator", "CachingHostAllocatorInterface"]))
  # Before the hook existed, backends took over `_pin_memory`, or the hooks of another device.
  older_route: >-
    first(cpp_mentions(source, "_pin_memory", "\"(aten::)?_pin_memory\""))
    or first(each for each in cpp_functions(source, "getPinnedMemoryAllocator") if each.owner and each.body == "real")
points: >-
  earns(2, install, f"Installed at {install.place}") if install
  else earns(1, hook.at, f"The hook hands out ordinary CPU memory at {hook.at.place}")
  if hook.rank > 1 and hook.at.code.matches("(?i)get\\w*CPUAllocator")
  else graded_parts([hook], "") if hook.rank > 1 or hook.body == "hidden"
  else earns(2, written, f"Defined at {written.place}, and reached through {older_route.place}") if written and older_route
  else never_registered(written, "Defined") if written
  else runtime_lacks("`REGISTER_HOST_ALLOCATOR`, the hook `getPinnedMemoryAllocator` and a host allocator class")
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: the macro
    sample: bare
    files:
      csrc/host.cpp: |
        REGISTER_HOST_ALLOCATOR(at::kPrivateUse1, &locked)
    points: 2
  - name: pageable memory
    sample: [bare, runtime]
    edit: [[csrc/hooks.cpp, "&pinned", "c10::GetCPUAllocator()"]]
    points: 1
