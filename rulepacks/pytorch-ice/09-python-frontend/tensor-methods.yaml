rationale: Model code moves and tests tensors with `to`, `<name>()` and `is_<name>`.
rows:
  - {id: 9.2, order: 104, priority: 1, path: both, title: "`Tensor.to()`, `Tensor.<name>()` and `Tensor.is_<name>`",
    fix: "Call `generate_methods_for_privateuse1_backend`, or add the two members to `Tensor`."}
let:
  generated: >-
    method_generation if method_generation == module_setup
    or python_object(argument_of(method_generation, "for_tensor", 0)).value != false else none
  names: '[backend, f"is_{backend}"]'
  # Members that PyTorch's own Tensor has for the devices that it owns.
  upstream: '["cuda", "is_cuda", "ipu", "is_ipu", "xpu", "is_xpu", "mtia", "is_mtia", "is_xla", "is_mps", "is_maia", "is_vulkan"]'
  added: >-
    [none if name in upstream
     else first(python_assignments(source, f"torch.Tensor.{name}")) or (binding_of(name) if binding_of(names[1]) else none)
     for name in names]
  missing: '[names[n] for n in range(2) if added[n] == none and names[n] not in upstream]'
  mover: first(added) or first(guard_installs) or first(guard_registrations) or first(cpp_mentions(source, "_copy_from", '"(?:aten::)?_copy_from"'))
  # A tensor subclass may serve `to`, and the members may be set under names that are computed.
  unexplained: >-
    tensor_subclass.node
    or first(call for call in each_python_call(codebase(present(source.containing("setattr(torch.Tensor,", "python"))), "setattr")
             if call.args[0].text == "torch.Tensor" and call.args[1].text.matches("is_"))
points: >-
  earns(2, generated, f"Generated at {generated.place}") if generated
  else earns(2, mover, f"`Tensor` has {listed(names)}; see {mover.place}") if mover and not missing
  else may_earn_more(1 if mover else 0, unexplained, f"`Tensor` lacks {listed(missing)}, unless {unexplained.place} adds them")
    if unexplained
  else earns(1, mover, f"`Tensor.to` reaches the device ({mover.place}), but `Tensor` lacks {listed(missing)}") if mover
  else runtime_lacks(f"`generate_methods_for_privateuse1_backend`, and {listed(names)} set on `Tensor`")
tests:
  - name: generated methods
    sample: bare
    files:
      torch_toy/methods.py: |
        import torch
        torch.utils.generate_methods_for_privateuse1_backend()
    points: {9.2: 2}
  - name: members that are set directly
    sample: bare
    files:
      torch_toy/methods.py: |
        import torch
        torch.Tensor.toy = lambda self: self.to("toy")
        torch.Tensor.is_toy = property(lambda self: self.device.type == "toy")
    points: {9.2: 2}
  - name: members that the extension binds
    sample: bare
    files:
      csrc/tensor.cpp: |
        static PyMethodDef methods[] = {{"toy", to_toy, METH_VARARGS}};
        static PyGetSetDef properties[] = {{"is_toy", is_toy, nullptr}};
    points: {9.2: 2}
  - name: only `to`
    sample: on_in_tree_key
    edit: [[csrc/guard.cpp, IPU, HPU]]
    points: {9.2: 1}
  - name: generation that leaves tensors out, and members of another class, earn nothing
    sample: bare
    files:
      torch_toy/methods.py: |
        import torch
        torch.utils.generate_methods_for_privateuse1_backend(for_tensor=False)
        torch.nn.Module.toy = lambda self: self.to("toy")
        # torch.Tensor.is_toy = True
    points: {9.2: 0}
