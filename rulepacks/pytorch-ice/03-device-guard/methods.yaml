rationale: Any guard that compiles has these methods, so only their bodies tell.
rows:
  - id: "3.4"
    order: 32
    priority: 1
    path: both
    title: "The guard gets and sets the device"
    fix: "Make these methods read and change the driver's current device."
    methods: [getDevice, setDevice, uncheckedSetDevice]
  - id: "3.5"
    order: 33
    priority: 1
    path: both
    title: "A guard restores the device and the stream"
    fix: "Make both exchange methods set the new value and return the old one."
    methods: [exchangeDevice, exchangeStream]
  - id: "3.6"
    order: 34
    priority: 2
    path: both
    title: "The guard gets and sets the stream"
    fix: "Keep a current stream for each device."
    methods: [getStream, exchangeStream]
points: graded_guard(row.methods)
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: methods that take a lock and give the default are stubs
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
  - name: two guards that are each incomplete
    sample: bare
    files:
      csrc/guards.cpp: |
        struct Reader : c10::impl::DeviceGuardImplInterface {
          Device getDevice() const override { return drvCurrent(); }
          void setDevice(Device d) const override {}
        };
        struct Writer : c10::impl::DeviceGuardImplInterface {
          void setDevice(Device d) const override { drvSelect(d); }
          void uncheckedSetDevice(Device d) const noexcept override { drvSelect(d); }
        };
        C10_REGISTER_GUARD_IMPL(PrivateUse1, Reader);
        C10_REGISTER_GUARD_IMPL(PrivateUse1, Writer);
    points: {"3.4": 1}
  - name: a registered guard whose base is not here
    sample: bare
    files:
      csrc/guard.cpp: |
        struct ToyGuard : sdk::GuardBase {
          Stream getStream(Device d) const override { return drvStream(d); }
        };
        C10_REGISTER_GUARD_IMPL(PrivateUse1, ToyGuard);
    verified: false
    points: {"3.6": 1, "*": 0}
  - name: a runtime that may be in a submodule
    sample: bare
    files:
      .gitmodules: "[submodule \"core\"]\n\tpath = core\n"
    verified: false
    says: the submodule core
    points: 0
  - name: a runtime that may be in a closed extension
    sample: bare
    edit: [[torch_toy/__init__.py, import torch, "import torch\nfrom . import _C"]]
    verified: false
    points: 0
  - name: state in capitals, and a call whose status is checked
    sample: [bare, runtime]
    edit:
      - [csrc/guard.cpp, "drvCurrent()); }", "CURRENT); }\n  void keep(int i) { CURRENT = i; }"]
      - [csrc/guard.cpp, "drvSelect(d.index());", 'TORCH_CHECK(drvSelect(d.index()), "no device");']
    points: 2
