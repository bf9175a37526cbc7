rationale: "`torch.accelerator` works through the registered guard, unless the backend replaces its functions."
rows:
  - id: "9.6"
    order: 108
    priority: 2
    path: both
    since: "2.6"
    title: "`torch.accelerator` reports the current device"
    fix: "Implement the guard's `getDevice`."
    methods: [getDevice]
    functions: [[current_device_index, current_device_idx, current_device]]
  - id: "9.7"
    order: 109
    priority: 3
    path: both
    since: "2.6"
    title: "`torch.accelerator` counts the devices"
    fix: "Implement the guard's `deviceCount`."
    methods: [deviceCount]
    functions: [[device_count]]
  - id: "9.8"
    order: 110
    priority: 3
    path: both
    since: "2.6"
    title: "`torch.accelerator` reports availability"
    fix: "Implement the guard's `deviceCount` and the hook `isAvailable`."
    methods: [deviceCount]
    hook: isAvailable
    functions: [[is_available]]
  - id: "9.9"
    order: 111
    priority: 3
    path: both
    since: "2.6"
    title: "`torch.accelerator` synchronizes the device"
    fix: "Override the guard's `synchronizeDevice`."
    methods: [synchronizeDevice]
    functions: [[synchronize]]
  - id: "9.10"
    order: 112
    priority: 3
    path: both
    since: "2.6"
    title: "`torch.accelerator` gets and sets the stream"
    fix: "Implement the guard's `getStream` and `exchangeStream`."
    methods: [getStream, exchangeStream]
    functions: [[current_stream], [set_stream]]
let:
  through_guard: >-
    graded_parts([guard_or_hook(row.methods[0], row.hook)], f"the guard's `{row.methods[0]}` and the hook `{row.hook}`")
    if row.hook else graded_guard(row.methods)
  replacements: '[first(accelerator_replacement(name) for name in names) for names in row.functions]'
  replaced: all_parts([names[0] for names in row.functions], replacements, "")
points: >-
  through_guard if through_guard.points == 2
  else replaced if present(replacements) and replaced.points >= through_guard.points
  else may_earn_more(through_guard.points, accelerator_patch,
                     f"{through_guard.evidence}; {accelerator_patch.place} sets functions of `torch.accelerator` by computed names")
    if accelerator_patch
  else through_guard
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: a guard of stubs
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
    points: {"9.9": 0, "*": 1}
  - name: functions that a backend in Python replaces
    sample: bare
    files:
      torch_toy/patch.py: |
        import torch
        from torch import accelerator
        def wait(device=None): driver.drain(device)
        accelerator.synchronize = wait
        setattr(torch.accelerator, "device_count", lambda: 1)
        torch.accelerator.current_stream = driver.stream
    points: {"9.9": 2, "9.7": 1, "9.10": 1, "*": 0}
  - name: replacements by computed names
    sample: bare
    files:
      torch_toy/patch.py: |
        import torch
        for name in NAMES:
            setattr(torch.accelerator, name, getattr(api, name))
    verified: false
    points: 0
