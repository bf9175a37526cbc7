rationale: PyTorch counts, selects and swaps devices through the guard or the hooks; either one serves.
rows:
  - id: "1.2.1"
    order: 7
    priority: 1
    path: both
    title: "The runtime counts its devices"
    fix: "Return the real count from `deviceCount` in the guard and the hooks."
  - id: "1.2.2"
    order: 8
    priority: 1
    path: both
    title: "The runtime selects and reports the current device"
    fix: "Implement `setDevice` and `getDevice` in the guard, or their counterparts in the hooks."
  - id: "1.2.5"
    order: 11
    priority: 2
    path: both
    title: "The runtime swaps the current device"
    fix: "Implement `exchangeDevice` and `maybeExchangeDevice` in the hooks."
let:
  counting: graded_parts([guard_or_hook("deviceCount", "deviceCount")], "`deviceCount` in the guard and the hooks")
  selecting: >-
    graded_parts([guard_or_hook("setDevice", "setCurrentDevice"), guard_or_hook("getDevice", "getCurrentDevice")],
                 "`setDevice` and `getDevice` in the guard, and `setCurrentDevice` and `getCurrentDevice` in the hooks")
  lazy_swap_functions: vendors_own(cpp_functions(class_source, "MaybeExchangeDevice"))
  lazy_swap: best_part([hook_part(["maybeExchangeDevice"])] + [cpp_part(each.name, each, true) for each in lazy_swap_functions])
  swapping: >-
    graded_parts([guard_or_hook("exchangeDevice", "exchangeDevice"), lazy_swap],
                 "`exchangeDevice` and `maybeExchangeDevice` in the guard and the hooks")
points: counting if row.id == "1.2.1" else selecting if row.id == "1.2.2" else swapping
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: a single fixed device earns part
    sample: bare
    files:
      csrc/guard.cpp: |
        struct ToyGuard : c10::impl::DeviceGuardImplInterface {
          Device getDevice() const override { py::gil_scoped_acquire lock; return Device(kPrivateUse1, 0); }
          void setDevice(Device d) const override { py::gil_scoped_acquire lock; }
          Device exchangeDevice(Device d) const override { TORCH_CHECK(d.is_privateuseone()); return active; }
          Stream getStream(Device d) const override { return c10::Stream(c10::Stream::UNSAFE, active, 0); }
          Stream getNewStream(Device d, int priority) const override { return Stream(Stream::UNSAFE, active, 0); }
          Stream exchangeStream(Stream s) const override { return Stream(Stream::DEFAULT, drvCurrent()); }
          DeviceIndex deviceCount() const noexcept override { return 1; }
        };
        C10_REGISTER_GUARD_IMPL(PrivateUse1, ToyGuard);
    points: 1
  - name: the guard alone serves, but for the lazy swap
    sample: [bare, runtime]
    delete: csrc/hooks.cpp
    points: {"1.2.5": 1, "*": 2}
