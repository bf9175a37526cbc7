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
  # The same work done in Python: a storage class for the device, or a way to move storages there.
  in_python: >-
    none if is_pytorch_tree
    else first(python_assignments(source, f"torch.UntypedStorage.{backend}"))
         or first(python_subclasses(source, ["_LegacyStorage", "UntypedStorage"])).node
points: >-
  earns(2, install, f"A storage factory is installed at {install.place}") if install
  else earns(2, used, f"`{used.name}` at {used.place}") if used
  else earns(2, in_python, f"Storages are adapted to the device at {in_python.place}") if in_python
  else earns(2, tensor_subclass, f"The tensor subclass `{tensor_subclass.name}` at {tensor_subclass.node.place}") if tensor_subclass
  else never_registered(classes[0], f"`{classes[0].name}` is defined") if classes
  else runtime_lacks("`SetStorageImplCreate`, subclasses of `TensorImpl`, `StorageImpl` and `BackendMeta`, and storage classes in Python")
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
  - name: a storage class in Python
    sample: bare
    files:
      torch_toy/storage.py: |
        from torch.storage import _LegacyStorage

        class ToyStorage(_LegacyStorage):
            device = "toy"
    points: 2
  - name: a tensor subclass holds the device's data
    sample: bare
    files:
      torch_toy/tensor.py: |
        import torch

        class ToyTensor(torch.Tensor):
            def __new__(cls, buffer):
                return torch.Tensor._make_wrapper_subclass(cls, buffer.shape, device="toy")
    points: 2
