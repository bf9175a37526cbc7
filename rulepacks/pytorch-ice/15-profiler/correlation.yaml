rationale: A trace is readable when each kernel points back at the operator that launched it.
rows:
  - id: "15.5"
    order: 165
    priority: 3
    path: both
    title: "Correlation ids link kernels to operators"
    fix: "Record a correlation id at each launch, and put it on the device activity."
let:
  # A copy of Kineto that is named for the device is the vendor's own work.
  own_kineto_files: >-
    [file for file in target.files("*.cpp", role="vendored") if "kineto" in file.relative and backend in file.relative.lower()]
  found: >-
    first(use for use in cpp_mentions(class_source, ["orrelation"],
            "(\\.|->)\\w*[cC]orrelation\\w*|\\b\\w*[cC]orrelation_?[iI][dD]\\w*\\s*=[^=]|\\w+PushExternalCorrelationId\\s*\\(")
          if use.file.relative.matches("(?i)profil|kineto|trac|pti"))
    or first(use for file in source.containing("correlation_id", "python") if "profil" in file.relative
             for use in file.find("(call function: (_) @name)") if use.text.matches(r"(?i)push\w*correlation_id$"))
    or first(cpp_mentions(codebase(own_kineto_files), "PushExternalCorrelationId",
                          r"\b(?!cupti|roctracer)\w+PushExternalCorrelationId\s*\("))
points: >-
  earns(2, found, f"Correlation ids are carried at {found.place}") if found
  else profiler_lacks("correlation ids in the profiler's code")
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: a launch from Python that pushes an id
    sample: bare
    files:
      torch_toy/profiler.py: |
        def launch(kernel, number):
            tracer.push_correlation_id(number)
    points: 2
  - name: the vendor's own copy of Kineto
    sample: bare
    files:
      third_party/kineto_toy/src/Api.cpp: |
        void push(int number) { drvActivityPushExternalCorrelationId(number); }
    points: 2
  - name: a copy of Kineto with nothing added
    sample: bare
    files:
      third_party/kineto_toy/src/Api.cpp: |
        void push(int number) { cuptiActivityPushExternalCorrelationId(number); }
    points: 0
  - name: a trace parser only reads ids that something else must supply
    sample: bare
    files:
      torch_toy/profiler.py: |
        def link(kernel, launches):
            return launches[kernel.correlation_id]
    points: 0
  - name: an empty override
    sample: bare
    files:
      csrc/profiler.cpp: |
        struct Session { void pushCorrelationId(uint64_t id) {} };
    points: 0
