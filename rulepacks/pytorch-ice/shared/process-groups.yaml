# Process groups, in C++ or in Python.
tables:
  process_groups:
    # The group that `torch.distributed` itself makes for a key.
    built_in: {CUDA: ProcessGroupNCCL, XPU: ProcessGroupXCCL}
    upstream: [ProcessGroup, ProcessGroupGloo, ProcessGroupMPI, ProcessGroupUCC, ProcessGroupNCCL, ProcessGroupXCCL,
      ProcessGroupWrapper, ProcessGroupRoundRobin, ProcessGroupCudaP2P, FakeProcessGroup, PyProcessGroup]

define:
  built_in_group: tables.process_groups.built_in.get(dispatch_key)
  # In a fork, a group is named after its library and not after the device.
  group_source: >-
    codebase([file for file in source.files if file.relative.matches("c10d|distributed|ProcessGroup")]) if is_pytorch_tree else source
  cpp_groups: >-
    [each for each in cpp_subclasses(group_source, ["Backend", "ProcessGroup"])
     if any(name in each.words for name in ["allreduce", "broadcast", "allgather", "barrier", "send"])
        or each.name.startswith("ProcessGroup")
     if not is_pytorch_tree or each.name == built_in_group or each.name not in tables.process_groups.upstream]
  python_groups: >-
    [each for each in python_subclasses(group_source, ["ProcessGroup", "_distributed_c10d.Backend"])
     if not is_pytorch_tree or names_device(f"{each.node.file.relative} {each.name}")]

  # Dynamo and RPC have a `register_backend` too, so the owner matters. A fork may make its group in `torch.distributed`.
  group_installs: >-
    [use for each in cpp_groups for use in target.file("torch/distributed/distributed_c10d.py").search(f"\\b{each.name}\\(")]
    or [each for each in cpp_groups if each.name == built_in_group]
    or [call for call in python_calls(group_source, "Backend.register_backend") if not is_pytorch_tree or names_device(call.text)]
    or [found for found in python_spellings(group_source, "(string) @text", ['"register_backend"', "'register_backend'"])
        if "Backend" in found.parent.text and not is_pytorch_tree]
    or [use for use in vendors_own(present(cpp_mentions(source, "register_backend", "attr\\(\\s*\"register_backend\"\\s*\\)")))
        if use.file.text.matches("\"(\\w+\\.)*Backend\"")]
  unseen_group: none if cpp_groups or python_groups else first(group_installs)

  # A collective that builds its result and calls nothing else moves no data.
  only_makes_work(calls): >-
    all(call.name and call.name.matches("(?i)^(make_intrusive|\\w*(ret|create|make|finished|completed?|done|dummy|fake)_?work\\w*|_?work|future|set_result|markCompleted|TORCH_CHECK)$")
        for call in calls)
  cpp_collective(name, group):
    let:
      found: group.method(name)
      part: method_part(group, [name], len(group_installs) > 0)
    value: >-
      runtime_part(name, found, "finished", part.registered)
      if part.body == "real" and not found.uses_arguments and only_makes_work(found.calls()) else part
  python_collective(name, group):
    let:
      found: group.member(name)
      is_idle: found.body == "real" and found.kind == "function" and only_makes_work(found.node.calls)
      unseen_base: any(not base.startswith("torch.") for base in group.external_bases)
    value: >-
      runtime_part(name, found.node, "finished" if is_idle else found.body, len(group_installs) > 0) if found
      else runtime_part(name, group.node, "hidden" if unseen_base or group.openings else "inherited", len(group_installs) > 0)
  collective_part(names): >-
    first(part for each in cpp_groups for name in names for part in [cpp_collective(name, each)] if part.rank == 4)
    or best_part([unseen_part(names[0], unseen_group)]
                 + [cpp_collective(name, each) for each in cpp_groups for name in names]
                 + [python_collective(name, each) for each in python_groups for name in names])
