rationale: A checkpoint keeps the backend's own tensor metadata only through this registry.
rows:
  - id: "13.1"
    order: 138
    priority: 1
    path: pu1
    since: "2.1"
    title: "Tensor metadata is saved through `TensorBackendMetaRegistry`"
    fix: "Give `torch::jit::TensorBackendMetaRegistry` a writer and a reader."
let:
  found: first(own_calls("TensorBackendMetaRegistry"))
points: earns(2, found, f"Registered at {found.place}") if found else runtime_lacks("a call of `TensorBackendMetaRegistry`")
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: inside a macro that is used
    sample: bare
    files:
      csrc/save.h: |
        #define KEEP(w, r) \
          torch::jit::TensorBackendMetaRegistry(at::kPrivateUse1, w, r);
      csrc/save.cpp: |
        void install() { KEEP(write, read) }
    points: 2
