rationale: Kernel activity reaches `torch.profiler` through a Kineto plugin.
rows:
  - id: "15.4"
    order: 164
    priority: 3
    path: pu1
    since: "2.4"
    title: "A Kineto `IActivityProfiler` is implemented"
    fix: "Implement `libkineto::IActivityProfiler`, and register it with `REGISTER_PRIVATEUSE1_PROFILER`."
let:
  written: first(own_subclasses("IActivityProfiler"))
  install: first(own_calls(["REGISTER_PRIVATEUSE1_PROFILER", "registerProfilerFactory", "addChildActivityProfiler"]))
  sought: '"a subclass of `libkineto::IActivityProfiler`"'
points: >-
  (lacks_class(install, sought) if install else profiler_lacks(sought)) if not written
  else earns(2, written, f"`{written.name}` at {written.place}, registered at {install.place}") if install
  else never_registered(written, f"`{written.name}` is defined")
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: never registered
    sample: bare
    files:
      csrc/trace.cpp: |
        class Tracer : public libkineto::IActivityProfiler {};
    points: 1
  - name: a copy of Kineto that the build fetches
    sample: bare
    verified: false
    files:
      build.sh: git clone https://example.org/toy/kineto.git
    points: 0
