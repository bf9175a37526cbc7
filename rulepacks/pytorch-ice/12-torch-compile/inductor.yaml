rationale: Inductor reaches a device through the code generator that is registered for it.
rows:
  - {id: 12.8, order: 136, priority: 3, path: both, title: "An Inductor code generator",
    since: "2.1",
    fix: "Call `register_backend_for_device` with a scheduling class and a wrapper generator."}
let:
  inductor: registration_for_device("register_backend_for_device")
  scheduling: >-
    first(each for each in python_subclasses(source, ["BaseScheduling", "SIMDScheduling", "TritonScheduling", "CppScheduling"])
          if not is_pytorch_tree)
  # Inductor itself registers these two, if the device module of a PrivateUse1 backend has them.
  offered: registered_module.member("Scheduling") if path == "pu1" and registered_module.member("PythonWrapperCodegen") else none
  lacking: compiler_lacks("a call of `register_backend_for_device` for this device")
points: >-
  earns(2, inductor, f"Registered with Inductor at {inductor.place}") if inductor
  else earns(2, offered, f"Inductor takes `Scheduling` from the device module: {offered.node.place}") if offered
  else earns(1, scheduling, f"`{scheduling.name}` at {scheduling.node.place} is never registered") if scheduling
  else lacking
tests:
  - name: imports inside a function, and a name from a constant
    sample: [bare, registered_with_compiler]
    points: 2
  - name: classes that are never registered
    sample: [bare, unregistered_compiler_classes]
    points: 1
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
    points: 2
