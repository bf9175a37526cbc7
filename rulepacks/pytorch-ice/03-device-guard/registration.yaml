rationale: PyTorch finds a guard only in its registry, under the device type.
rows:
  - id: "3.2"
    order: 30
    priority: 1
    path: pu1
    title: "The guard is registered for `PrivateUse1`"
    fix: "Add `C10_REGISTER_GUARD_IMPL(PrivateUse1, YourGuard)`."
  - id: "3.3"
    order: 31
    priority: 1
    path: fork
    title: "The guard is registered for the backend's own device type"
    fix: "Add `C10_REGISTER_GUARD_IMPL` for your device type."
let:
  found: >-
    first(call for call in guard_installs if "PrivateUse1" not in call.words) if row.path == "fork"
    else first(call for call in guard_installs if "PrivateUse1" in call.words or "C10_REGISTER_GUARD_IMPL" not in call.words)
    or first(python_guard_installs)
points: >-
  earns(2, found, f"Registered at {found.place}") if found
  else lacks_registration(none if has_guard else first(guard_classes),
                          "`C10_REGISTER_GUARD_IMPL`, `DeviceGuardImplRegistrar` and `registerDeviceGuard`")
tests:
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    set: {path: hybrid}
    points: 0
  - name: the macro
    sample: [bare, runtime]
    set: {path: hybrid}
    points: {"3.2": 2, "3.3": 0}
  - name: a device type of its own
    sample: bare
    set: {path: fork}
    files:
      csrc/guard.cpp: |
        C10_REGISTER_GUARD_IMPL(TOY, ToyGuard);
    points: {"3.2": N/A, "3.3": 2}
  - name: a registrar object
    sample: bare
    files:
      csrc/guard.cpp: |
        c10::impl::DeviceGuardImplRegistrar entry(kToy, &guard);
    points: {"3.2": 2, "3.3": N/A}
  - name: a guard that is written, and never registered
    sample: bare
    files:
      csrc/guard.cpp: "struct ToyGuard : c10::impl::DeviceGuardImplInterface {};"
    says: "`ToyGuard` is defined at csrc/guard.cpp:1, but never registered"
    points: {"3.2": 0}
