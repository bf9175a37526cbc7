rationale: A trace is readable when each kernel points back at the operator that launched it.
rows:
  - id: "15.5"
    order: 165
    priority: 3
    path: both
    title: "Correlation ids link kernels to operators"
    fix: "Record a correlation id at each launch, and put it on the device activity."
let:
  found: >-
    first(use for use in cpp_mentions(source, ["orrelation"],
            "(\\.|->)\\w*[cC]orrelation\\w*|\\b\\w*[cC]orrelation_?[iI][dD]\\w*\\s*=[^=]|\\w+PushExternalCorrelationId\\s*\\(")
          if use.file.relative.matches("(?i)profil|kineto|trac|pti"))
    or first(use for file in source.containing("correlation_id", "python") if "profil" in file.relative
             for use in file.find("(attribute attribute: (identifier) @name)") if use.text.endswith("correlation_id"))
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
  - name: a trace parser in Python
    sample: bare
    files:
      torch_toy/profiler.py: |
        def link(kernel, launches):
            return launches[kernel.correlation_id]
    points: 2
  - name: an empty override
    sample: bare
    files:
      csrc/profiler.cpp: |
        struct Session { void pushCorrelationId(uint64_t id) {} };
    points: 0
