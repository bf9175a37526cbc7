rationale: A device with layouts of its own keeps them on its tensors or storages.
rows:
  - id: "17.3"
    order: 173
    priority: 3
    path: both
    title: "Tensors or storages carry backend-specific state"
    fix: "Subclass `c10::StorageImpl`, `c10::TensorImpl` or `c10::BackendMeta`."
let:
  install: first(own_calls("SetStorageImplCreate"))
  classes: own_subclasses(["TensorImpl", "StorageImpl", "BackendMeta"])
  used: >-
    first(each for each in classes
          if first(cpp_mentions(source, each.name, f"(make_\\w+<|new )\\s*(\\w+::)*{each.name}\\b")) or used_elsewhere(each))
points: >-
  earns(2, install, f"A storage factory is installed at {install.place}") if install
  else earns(2, used, f"`{used.name}` at {used.place}") if used
  else never_registered(classes[0], f"`{classes[0].name}` is defined") if classes
  else runtime_lacks("`SetStorageImplCreate`, and subclasses of `TensorImpl`, `StorageImpl` and `BackendMeta`")
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: a tensor class that is made
    sample: bare
    files:
      csrc/tensor.cpp: |
        struct Tiled : c10::TensorImpl {};
        Tensor blank() { return make_tensor<Tiled>(); }
    points: 2
  - name: a class that nothing makes
    sample: bare
    files:
      csrc/tensor.cpp: |
        struct Tiled : c10::TensorImpl {};
    points: 1
