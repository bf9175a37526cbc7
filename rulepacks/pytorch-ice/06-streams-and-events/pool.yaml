rationale: Libraries ask for side streams by priority, and expect that to be cheap.
rows:
  - id: "6.1"
    order: 48
    priority: 2
    path: both
    title: "Streams come from a pool, by priority"
    fix: "Back the guard's `getNewStream` with a pool for each priority."
let:
  makers: >-
    present([each.method(name) for each in guard_classes for name in ["getStreamFromGlobalPool", "getNewStream"]])
  pools: vendors_own(cpp_functions(class_source, "getStreamFromPool") + cpp_functions(class_source, "get_stream_from_pool"))
  reads_priority_by_name: >-
    first(each for each in pools + makers
          if each.body == "real" and any(word.matches("(?i)priority") for word in each.block.words))
  # Whatever it is called, a trailing `bool` or `int` parameter of these methods is the priority.
  reads_priority_by_place: >-
    first(each for each in makers if each.body == "real"
          and first(each.code.find_all(r"^[^{]*, ?(?:const )?(?:bool|int) (\w+)")) in each.block.words)
  found: reads_priority_by_name or reads_priority_by_place
  partial: best_part([cpp_part(each.name, each, true) for each in pools + makers] + [own_guard_part("getNewStream")])
  # Priorities may be served from Python, or by the driver, with no pool in C++.
  stream_class: module_member("Stream")
  in_python: stream_class if any("priority" in stream_class.member(name).words for name in ["__init__", "__new__"]) else none
points: >-
  earns(2, found, f"`{found.name}` takes a priority at {found.place}") if found
  else earns(1, partial.at, f"`{partial.name}` ignores priorities at {partial.at.place}") if partial.body == "real"
  else may_earn_more(0, in_python, f"`Stream` takes a priority at {in_python.node.place}, but no pool of streams was recognised")
  if partial.rank == 0 and in_python
  else graded_parts([partial], "`getStreamFromPool`, and the guard's `getStreamFromGlobalPool` and `getNewStream`")
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: always stream 0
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
  - name: the priority under another name
    sample: bare
    files:
      csrc/guard.cpp: |
        struct ToyGuard : c10::impl::DeviceGuardImplInterface {
          Stream getStreamFromGlobalPool(Device d, bool urgent) const override { return take(pools[urgent], d); }
        };
        C10_REGISTER_GUARD_IMPL(PrivateUse1, ToyGuard);
    points: 2
  - name: no priorities
    sample: [bare, runtime]
    edit: [[csrc/guard.cpp, "pools[priority]", "pool"]]
    points: 1
