rationale: PyTorch's device-generic code reaches a backend only through the hooks object that the backend registers.
rows:
  - {id: 2.1, order: 14, priority: 1, path: pu1, since: 2.3, title: "Hook override: `hasPrimaryContext`",
    methods: [hasPrimaryContext]}
  - {id: 2.2, order: 15, priority: 1, path: pu1, since: 2.1, title: "Hook override: `getDefaultGenerator`",
    methods: [getDefaultGenerator]}
  - {id: 2.3, order: 16, priority: 1, path: pu1, since: 2.1, title: "Hook override: `getDeviceFromPtr`",
    methods: [getDeviceFromPtr]}
  - {id: 2.4, order: 17, priority: 1, path: pu1, since: 2.7, title: "Hook override: `isBuilt`",
    methods: [isBuilt], constant_is_right: true}
  - {id: 2.5, order: 18, priority: 1, path: pu1, since: 2.7, title: "Hook override: `isAvailable`",
    methods: [isAvailable]}
  - {id: 2.6, order: 19, priority: 2, path: pu1, since: 2.6, title: "Hook override: `getNewGenerator`",
    methods: [getNewGenerator]}
  - {id: 2.7, order: 20, priority: 2, path: pu1, since: 2.3, title: "Hook override: `getPinnedMemoryAllocator`",
    methods: [getPinnedMemoryAllocator]}
  - {id: 2.8, order: 21, priority: 2, path: pu1, since: 2.3, title: "Hook override: `resizePrivateUse1Bytes`",
    methods: [resizePrivateUse1Bytes]}
  - {id: 2.9, order: 22, priority: 1, path: pu1, since: 2.4, title: "Hook override: `deviceCount`",
    methods: [deviceCount]}
  - {id: 2.10, order: 23, priority: 1, path: pu1, since: 2.4, title: "Hook override: `setCurrentDevice`",
    methods: [setCurrentDevice]}
  - {id: 2.11, order: 24, priority: 1, path: pu1, since: 2.4, title: "Hook override: `getCurrentDevice`",
    methods: [getCurrentDevice]}
  - {id: 2.12, order: 25, priority: 2, path: pu1, since: 2.3, title: "Hook override: `init`",
    methods: [init, initPrivateUse1]}
  - {id: 2.13, order: 26, priority: 2, path: pu1, since: 2.4, title: "Hook override: `exchangeDevice`",
    methods: [exchangeDevice]}
  - {id: 2.14, order: 27, priority: 3, path: pu1, since: 2.5, title: "Hook override: `isPinnedPtr`",
    methods: [isPinnedPtr]}
  - {id: 2.15, order: 28, priority: 3, path: pu1, since: 2.4, title: "Hook override: `maybeExchangeDevice`",
    methods: [maybeExchangeDevice]}
let:
  hooks: first(cpp_subclasses(source, "PrivateUse1HooksInterface"))
  found: hooks.method(row.methods)
  registered: first(cpp_calls(source, "RegisterPrivateUse1HooksInterface"))
points: >-
  absent(f"`{first(row.methods)}` in a subclass of `PrivateUse1HooksInterface`") if found == none
  else earns(0, found, f"Always throws at {found.place}") if found.body == "throws"
  else earns(1, found, f"Defined at {found.place}, but the hooks are never registered") if not registered
  else earns(2, found, f"Overridden at {found.place}") if found.body == "real" or row.constant_is_right
  else earns(1, found, f"A stub at {found.place}: its body is {found.body}")
tests:
  - name: the same name in the guard earns nothing
    sample: bare
    files:
      csrc/guard.h: |
        struct TORCH_API ToyHooks : public at::PrivateUse1HooksInterface {
          bool isAvailable() const override { return driver_count() > 0; }
        };
        struct ToyGuard : c10::impl::DeviceGuardImplInterface {
          DeviceIndex deviceCount() const noexcept override { return driver_count(); }
        };
        static bool done = (at::RegisterPrivateUse1HooksInterface(new ToyHooks()), true);
    points: {2.5: 2, "*": 0}
