rationale: Dynamo and Inductor reach a device through the interface and the code generator that are registered for it.
rows:
  - {id: 12.1, order: 129, priority: 1, path: both, title: "A `DeviceInterface` subclass",
    since: "2.2", part: class,
    fix: "Derive a class from `DeviceInterface`, and implement its device and stream methods."}
  - {id: 12.2, order: 130, priority: 1, path: both, title: "The interface is registered",
    since: "2.2", part: registration,
    fix: "Call `register_interface_for_device` with the device name."}
  - {id: 12.8, order: 136, priority: 3, path: both, title: "An Inductor code generator",
    since: "2.1", part: inductor,
    fix: "Call `register_backend_for_device` with a scheduling class and a wrapper generator."}
let:
  call: registration_for_device("register_interface_for_device")
  # The function only fills this table.
  registration: >-
    call or first(table for file in source.containing("device_interfaces[", "python") if not is_pytorch_tree
                  for table in file.find("(assignment left: (subscript value: (_) @table))")
                  if table.text.endswith("device_interfaces"))
  given: python_object(argument_of(call, "device_interface", 1))
  interface: >-
    given if given.kind == "class" and any(base.endswith("Interface") for base in given.bases)
    else first(each for each in python_subclasses(source, ["DeviceInterface", "CpuInterface", "CudaInterface"])
               if not is_pytorch_tree or backend in each.name.lower())
  works: >-
    any(interface.member(name).body == "real" for name in interface.members
        if not name.startswith("__") and interface.member(name).kind != "constant")
  inductor: registration_for_device("register_backend_for_device")
  scheduling: >-
    first(each for each in python_subclasses(source, ["BaseScheduling", "SIMDScheduling", "TritonScheduling", "CppScheduling"])
          if not is_pytorch_tree)
  # Inductor itself registers these two, if the device module of a PrivateUse1 backend has them.
  offered: registered_module.member("Scheduling") if path == "pu1" and registered_module.member("PythonWrapperCodegen") else none
  dynamo_users: codebase([] if is_pytorch_tree else present(source.containing(["_dynamo", "torch.compiler"], "python")))
  own_compiler: >-
    first(use for file in dynamo_users.containing("register_backend", "python")
          for use in file.find("[(call function: (_) @use) (decorator [(identifier) (attribute)] @use)]")
          if use.text.endswith("register_backend") and use.resolved.startswith(["torch._dynamo", "torch.compiler"]))
    or first(entry_points(packaging_files(["setup.py", "pyproject.toml", "setup.cfg", "entry_points.txt"]), "torch_dynamo_backends")).node
  sought: >-
    {"class": "a class derived from `DeviceInterface`", "registration": "a call of `register_interface_for_device` for this device",
     "inductor": "a call of `register_backend_for_device` for this device"}[row.part]
  lacking: >-
    may_earn_more(0, none, f"PyTorch itself may do this for `{dispatch_key}`, and its source is not here. Looked for {sought}")
      if path == "in-tree-key" and dispatch_key in tables.runtime.supplied_by_pytorch
    else earns(0, own_compiler, f"Has its own `torch.compile` backend, at {own_compiler.place}, but not {sought}") if own_compiler
    else absent(sought)
  class_outcome: >-
    (lacks_class(registration, sought) if registration else lacking) if interface == none
    else earns(1, interface, f"`{interface.name}` at {interface.node.place} has only stubs") if not works
    else earns(1, interface, f"`{interface.name}` at {interface.node.place} is never registered") if not registration
    else earns(2, interface, f"`{interface.name}` is defined at {interface.node.place}")
  registration_outcome: >-
    earns(2, registration, f"Registered at {registration.place}") if registration
    else earns(0, interface, f"`{interface.name}` at {interface.node.place} is never registered. Looked for {sought}") if interface
    else lacking
  inductor_outcome: >-
    earns(2, inductor, f"Registered with Inductor at {inductor.place}") if inductor
    else earns(2, offered, f"Inductor takes `Scheduling` from the device module: {offered.node.place}") if offered
    else earns(1, scheduling, f"`{scheduling.name}` at {scheduling.node.place} is never registered") if scheduling
    else lacking
points: class_outcome if row.part == "class" else registration_outcome if row.part == "registration" else inductor_outcome
tests:
  - name: imports inside a function, and a name from a constant
    sample: bare
    files:
      torch_toy/interface.py: |
        from torch._dynamo.device_interface import DeviceInterface
        class ToyInterface(DeviceInterface):
            @staticmethod
            def device_count():
                return driver.count()
      torch_toy/compiler.py: |
        NAME = "toy"
        def install():
            from torch._dynamo.device_interface import register_interface_for_device
            from torch._inductor.codegen import common
            from .interface import ToyInterface
            for index in range(4):
                register_interface_for_device(f"{NAME}:{index}", ToyInterface)
            common.register_backend_for_device(NAME, ToyScheduling, ToyWrapper)
    points: {"*": 2}
  - name: classes that are never registered
    sample: bare
    files:
      torch_toy/interface.py: |
        from torch._dynamo.device_interface import DeviceInterface
        from torch._inductor.scheduler import BaseScheduling
        class ToyInterface(DeviceInterface):
            def device_count(): return driver.count()
        class ToyScheduling(BaseScheduling):
            def flush(self): self.emit()
    points: {12.2: 0, "*": 1}
  - name: another device, a comment and a test earn nothing
    sample: bare
    files:
      torch_toy/compiler.py: |
        from torch._inductor.codegen.common import register_backend_for_device
        # register_interface_for_device("toy", ToyInterface)
        register_backend_for_device("cpu", Tuned, Wrapper)
      tests/fake.py: |
        from torch._dynamo.device_interface import DeviceInterface, register_interface_for_device
        class Fake(DeviceInterface):
            def device_count(): return count()
        register_interface_for_device("toy", Fake)
    points: {"*": 0}
  - name: a compiler of its own is told so
    sample: bare
    files:
      torch_toy/compiler.py: |
        from torch._dynamo import register_backend
        @register_backend
        def toy(graph, inputs): return build(graph)
    says: Has its own `torch.compile` backend, at torch_toy/compiler.py:2
    points: 0
  - name: Inductor takes the code generator from the device module
    sample: with_module
    files:
      torch_toy/toy.py: from .codegen import PythonWrapperCodegen, Scheduling
      torch_toy/codegen.py: |
        class Scheduling: ...
        class PythonWrapperCodegen: ...
    points: {12.8: 2, "*": 0}
  - name: the table is filled directly
    sample: bare
    files:
      torch_toy/interface.py: |
        from torch._dynamo import device_interface
        class ToyInterface(device_interface.DeviceInterface):
            def device_count(): return driver.count()
        device_interface.device_interfaces["toy"] = ToyInterface
    points: {12.8: 0, "*": 2}
