rationale: The legacy profiler times device work through these stubs.
rows:
  - id: "15.1"
    order: 161
    priority: 2
    path: pu1
    since: "2.1"
    title: "`ProfilerStubs` are implemented and registered"
    fix: "Pass a subclass of `ProfilerStubs` to `registerPrivateUse1Methods`."
let:
  written: first(own_subclasses("ProfilerStubs"))
  install: first(own_calls("registerPrivateUse1Methods"))
  marker: first(each for each in written.overloads(["mark", "rangePush"]) if each.body == "real")
points: >-
  earns(1, marker, f"Marks ranges at {marker.place}, but `record` times nothing")
  if marker and written.method("record").body == "throws"
  else graded_parts([method_part(written, ["record"], install != none)], "") if written
  else lacks_class(install, "a subclass of `ProfilerStubs`")
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: ranges without timing
    sample: bare
    files:
      csrc/stubs.cpp: |
        struct Stubs : ProfilerStubs {
          void record(int* d) const override { AT_ERROR("no timer"); }
          void mark(const char* name) const override { drvMark(name); }
        };
    points: 1
  - name: the Kineto macro does not register the stubs
    sample: [bare, runtime]
    edit: [[csrc/profiler.cpp, "registerPrivateUse1Methods(&stubs);", ""]]
    points: 1
