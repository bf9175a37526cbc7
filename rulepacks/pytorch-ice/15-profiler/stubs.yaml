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
  written: first(cpp_subclasses(source, "ProfilerStubs"))
points: >-
  graded_parts([cpp_part(f"{written.name}::record", written.method("record"), len(cpp_calls(source, "registerPrivateUse1Methods")) > 0)],
               "a subclass of `ProfilerStubs` that defines `record`")
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: the Kineto macro does not register the stubs
    sample: [bare, runtime]
    edit: [[csrc/profiler.cpp, "registerPrivateUse1Methods(&stubs);", ""]]
    points: 1
