rationale: Distributed training needs a process group that `torch.distributed` knows by name.
rows:
  - id: "14.1"
    order: 145
    priority: 1
    path: both
    title: "A process group class of its own"
    fix: "Derive a class from `c10d::Backend`."
  - id: "14.2"
    order: 146
    priority: 1
    path: both
    title: "The process group is registered"
    fix: "Call `torch.distributed.Backend.register_backend`."
let:
  install: first(group_installs)
  written: first(cpp_groups) or first(python_groups).node
  class_outcome: >-
    lacks_class(install, "a subclass of `c10d::Backend` or `ProcessGroup`") if not written
    else if_it_compiles(written, f"`{written.name}` at {written.place}") if install and cpp_groups
    else earns(2, written, f"`{written.name}` at {written.place}") if install
    else never_registered(written, f"`{written.name}` is defined")
  registration_outcome: >-
    earns(2, install, f"Registered at {install.place}") if install
    else lacks_registration(written, "a call of `Backend.register_backend`")
points: class_outcome if row.id == "14.1" else registration_outcome
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: never registered
    sample: [bare, runtime]
    delete: torch_toy/distributed.py
    points: {"14.1": 1, "14.2": 0}
  - name: registered from C++
    sample: [bare, runtime]
    delete: torch_toy/distributed.py
    files:
      csrc/bind.cpp: |
        void bind() { dist.attr("Backend").attr("register_backend")("toyccl", make); }
    points: 2
  - name: registered by a name in a string
    sample: [bare, runtime]
    edit: [[torch_toy/distributed.py, dist.Backend.register_backend, 'getattr(dist.Backend, "register_backend")']]
    points: 2
