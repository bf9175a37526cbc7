rationale: Dynamo reaches a device through the interface that is registered for it.
rows:
  - {id: 12.1, order: 129, priority: 1, path: both, title: "A `DeviceInterface` subclass",
    since: "2.2",
    fix: "Derive a class from `DeviceInterface`, and implement its device and stream methods."}
  - {id: 12.2, order: 130, priority: 1, path: both, title: "The interface is registered",
    since: "2.2",
    fix: "Call `register_interface_for_device` with the device name."}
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
  sought: >-
    "a class derived from `DeviceInterface`" if row.id == "12.1" else "a call of `register_interface_for_device` for this device"
  lacking: compiler_lacks(sought)
  class_outcome: >-
    (lacks_class(registration, sought) if registration else lacking) if interface == none
    else earns(1, interface, f"`{interface.name}` at {interface.node.place} has only stubs") if not works
    else earns(1, interface, f"`{interface.name}` at {interface.node.place} is never registered") if not registration
    else earns(2, interface, f"`{interface.name}` is defined at {interface.node.place}")
  registration_outcome: >-
    earns(2, registration, f"Registered at {registration.place}") if registration
    else earns(0, interface, f"`{interface.name}` at {interface.node.place} is never registered. Looked for {sought}") if interface
    else lacking
points: class_outcome if row.id == "12.1" else registration_outcome
tests:
  - name: imports inside a function, and a name from a constant
    sample: [bare, registered_with_compiler]
    points: 2
  - name: classes that are never registered
    sample: [bare, unregistered_compiler_classes]
    points: {12.1: 1, 12.2: 0}
  - name: another device, a comment and a test earn nothing
    sample: [bare, compiler_decoys]
    points: 0
  - name: a compiler of its own is told so
    sample: [bare, compiler_of_its_own]
    says: Has its own `torch.compile` backend, at torch_toy/compiler.py:2
    points: 0
  - name: Inductor takes the code generator from the device module
    sample: with_module
    files:
      torch_toy/toy.py: from .codegen import PythonWrapperCodegen, Scheduling
      torch_toy/codegen.py: |
        class Scheduling: ...
        class PythonWrapperCodegen: ...
    points: 0
  - name: the table is filled directly
    sample: bare
    files:
      torch_toy/interface.py: |
        from torch._dynamo import device_interface
        class ToyInterface(device_interface.DeviceInterface):
            def device_count(): return driver.count()
        device_interface.device_interfaces["toy"] = ToyInterface
    points: 2
