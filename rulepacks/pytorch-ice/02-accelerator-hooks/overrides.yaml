rationale: PyTorch's device-generic code reaches a backend only through the hooks object that the backend registers.
rows:
  - id: "2.1"
    order: 14
    priority: 1
    path: pu1
    since: "2.3"
    title: "Hook override: `hasPrimaryContext`"
    fix: "Override `hasPrimaryContext` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [hasPrimaryContext]
    constant_is_right: true
  - id: "2.2"
    order: 15
    priority: 1
    path: pu1
    since: "2.1"
    title: "Hook override: `getDefaultGenerator`"
    fix: "Override `getDefaultGenerator` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [getDefaultGenerator]
  - id: "2.3"
    order: 16
    priority: 1
    path: pu1
    since: "2.1"
    title: "Hook override: `getDeviceFromPtr`"
    fix: "Override `getDeviceFromPtr` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [getDeviceFromPtr]
  - id: "2.4"
    order: 17
    priority: 1
    path: pu1
    since: "2.7"
    title: "Hook override: `isBuilt`"
    fix: "Override `isBuilt` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [isBuilt]
    constant_is_right: true
  - id: "2.5"
    order: 18
    priority: 1
    path: pu1
    since: "2.7"
    title: "Hook override: `isAvailable`"
    fix: "Override `isAvailable` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [isAvailable]
  - id: "2.6"
    order: 19
    priority: 2
    path: pu1
    since: "2.6"
    title: "Hook override: `getNewGenerator`"
    fix: "Override `getNewGenerator` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [getNewGenerator]
  - id: "2.7"
    order: 20
    priority: 2
    path: pu1
    since: "2.3"
    title: "Hook override: `getPinnedMemoryAllocator`"
    fix: "Override `getPinnedMemoryAllocator` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [getPinnedMemoryAllocator]
  - id: "2.8"
    order: 21
    priority: 2
    path: pu1
    since: "2.3"
    title: "Hook override: `resizePrivateUse1Bytes`"
    fix: "Override `resizePrivateUse1Bytes` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [resizePrivateUse1Bytes]
  - id: "2.9"
    order: 22
    priority: 1
    path: pu1
    since: "2.4"
    title: "Hook override: `deviceCount`"
    fix: "Override `deviceCount` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [deviceCount]
  - id: "2.10"
    order: 23
    priority: 1
    path: pu1
    since: "2.4"
    title: "Hook override: `setCurrentDevice`"
    fix: "Override `setCurrentDevice` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [setCurrentDevice]
  - id: "2.11"
    order: 24
    priority: 1
    path: pu1
    since: "2.4"
    title: "Hook override: `getCurrentDevice`"
    fix: "Override `getCurrentDevice` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [getCurrentDevice]
  - id: "2.12"
    order: 25
    priority: 2
    path: pu1
    since: "2.3"
    title: "Hook override: `init`"
    fix: "Override `init` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [init, initPrivateUse1, initCUDA]
  - id: "2.13"
    order: 26
    priority: 2
    path: pu1
    since: "2.4"
    title: "Hook override: `exchangeDevice`"
    fix: "Override `exchangeDevice` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [exchangeDevice]
  - id: "2.14"
    order: 27
    priority: 3
    path: pu1
    since: "2.5"
    title: "Hook override: `isPinnedPtr`"
    fix: "Override `isPinnedPtr` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [isPinnedPtr]
  - id: "2.15"
    order: 28
    priority: 3
    path: pu1
    since: "2.4"
    title: "Hook override: `maybeExchangeDevice`"
    fix: "Override `maybeExchangeDevice` in the class given to `RegisterPrivateUse1HooksInterface`."
    methods: [maybeExchangeDevice]
let:
  part: hook_part(row.methods)
  # A backend that poses as CUDA has written the hook, but PyTorch never asks it about the backend's own device.
  borrowed: >-
    first(found for each in own_subclasses("CUDAHooksInterface") for found in [each.method(row.methods)] if found.body == "real")
    if part.rank == 0 and not hook_classes and not is_pytorch_tree else none
  returns_false: part.at.file.language == "cpp" and "false" in part.at.words or part.at.file.language == "python" and part.at.find("(false) @no")
  is_rightly_constant: row.constant_is_right and part.body == "constant" and part.registered and not returns_false
points: >-
  earns(2, part.at, f"`{part.name}` is overridden at {part.at.place}") if is_rightly_constant
  else earns(1, borrowed, f"`{borrowed.name}` is implemented at {borrowed.place}, but among the hooks for CUDA") if borrowed
  else graded_parts([part], f"`{part.name}` in a subclass of `PrivateUse1HooksInterface`")
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: the same name in the guard earns nothing
    sample: [bare, runtime]
    delete: csrc/hooks.cpp
    points: 0
  - name: a registration in a macro that nothing uses
    sample: [bare, runtime]
    edit: [[csrc/hooks.cpp, "INSTALL(toy)", ""]]
    points: 1
  - name: an interface that throws, completed by a subclass
    sample: bare
    files:
      csrc/hooks.cpp: |
        struct Interface : at::PrivateUse1HooksInterface {
          virtual int cards() const { return 0; }
          DeviceIndex deviceCount() const override { return static_cast<DeviceIndex>(cards()); }
          Device getDeviceFromPtr(void* p) const override { TORCH_CHECK(false, "no driver"); }
          bool isPinnedPtr(const void* p) const override { return false; }
        };
        struct Hooks : Interface { int cards() const override { return drvCount(); } };
        void install() { at::RegisterPrivateUse1HooksInterface(new Hooks()); }
    points: {"2.9": 2, "2.14": 1, "*": 0}
  - name: hooks written in Python
    sample: bare
    files:
      torch_toy/setup_device.py: |
        import torch
        from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

        class Hooks(torch._C._acc.PrivateUse1Hooks):
            def is_available(self):
                return driver.count() > 0

        _setup_privateuseone_for_python_backend("toy", hook=Hooks())
    points: {"2.5": 2, "2.1": 1, "2.4": 1, "*": 0}
  - name: the headers of a wheel
    sample: bare
    verified: false
    files:
      torch_toy/include/hooks.h: |
        struct Hooks : at::PrivateUse1HooksInterface { bool isAvailable() const override; };
    points: {"2.5": 1, "*": 0}
  - name: hooks that pose as CUDA's
    sample: bare
    files:
      csrc/hooks.cpp: |
        struct Hooks : at::CUDAHooksInterface {
          void initCUDA() const override { drvStart(); }
          bool isPinnedPtr(const void* p) const override { return drvIsLocked(p); }
        };
        REGISTER_CUDA_HOOKS(Hooks);
    points: {"2.12": 1, "2.14": 1, "*": 0}
  - name: a defaulted body is empty, and a deleted one cannot be called
    sample: bare
    files:
      csrc/hooks.cpp: |
        struct Hooks : at::PrivateUse1HooksInterface {
          Hooks() = default;
          Hooks(const Hooks&) = delete;
          void init() const = default;
          bool isPinnedPtr(const void* p) const = delete;
          DeviceIndex deviceCount() const override { return drvCount(); }
        };
        void install() { at::RegisterPrivateUse1HooksInterface(new Hooks()); }
    verified: true
    points: {"2.9": 2, "2.12": 1, "*": 0}
  - name: hooks that are never registered are told so, also where they lack the method
    sample: bare
    files:
      csrc/hooks.cpp: "struct Hooks : at::PrivateUse1HooksInterface {};"
    verified: true
    says: is not overridden by the class at csrc/hooks.cpp:1, which is also never registered
    points: 0
  - name: hooks in Python that are not passed to PyTorch
    sample: bare
    files:
      torch_toy/hooks.py: |
        import torch
        class Hooks(torch._C._acc.PrivateUse1Hooks):
            def is_available(self):
                return driver.count() > 0
    says: never registered
    points: {"2.5": 1, "*": 0}
  - name: members that a macro makes
    sample: bare
    files:
      csrc/hooks.cpp: |
        struct Hooks : at::PrivateUse1HooksInterface {
          TOY_HOOKS(driver);
        };
        void install() { at::RegisterPrivateUse1HooksInterface(new Hooks()); }
    verified: false
    says: csrc/hooks.cpp:2
    points: 0
  - name: a registered class whose source is not here
    sample: bare
    files:
      csrc/hooks.cpp: "void install() { at::RegisterPrivateUse1HooksInterface(sdk::hooks()); }"
    verified: false
    points: 0
  - name: an override matches by signature, through aliases
    sample: bare
    files:
      csrc/hooks.cpp: |
        using Index = c10::DeviceIndex;
        struct Hooks : at::PrivateUse1HooksInterface {
          c10::DeviceIndex deviceCount() { return drvCount(); }
          void setCurrentDevice(Index i) const { drvSelect(i); }
        };
        void install() { at::RegisterPrivateUse1HooksInterface(new Hooks()); }
    says: does not override `deviceCount() const`
    points: {"2.9": 1, "2.10": 2, "*": 0}
