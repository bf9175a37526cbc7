# How hints and an autotuner are removed.
define:
  # The uses of an imported name go one at a time, so that the last can take the import with it.
  is_next_use(use, cured): >-
    use.field("function").kind != "identifier"
    or use == first(call for call in calls(use.file) if call.name == use.name and is_reported(cured.id, call))

  # A hook is part of what the kernel does, and pruning may mean that a configuration is wrong for some sizes.
  can_untune(kernel, tuner): >-
    has_own_launches(kernel)
    and not any(node.text.matches(r"pre_hook|post_hook|early_config_prune") for node in [tuner] + tuner.origins + needed_only_by([tuner]))
    and not any(call.function.text.matches(r"\.best_config\b") for call in launch_calls(kernel))
    and all(launch.node != none or not launch.tuned for launch in kernel.launches)
  tuning_comments(tuner):
    let:
      above: "[comment for comment in tuner.comments if comment.line < tuner.line]"
    value: above if any(comment.text.matches(r"(?i)auto-?tun") for comment in above) and not any("rulecheck:" in comment.text for comment in above) else []

  # The configuration with the most data in flight that leaves room to spare: wide blocks suit descriptors, and the
  # rest of a conversion may keep further tiles alive.
  tuned_at(kernel, call):
    let:
      launches: "[launch for launch in kernel.launches if launch.node == call]"
      choices: >-
        [{"values": choice.tuned, "bytes": max([likely_bytes(kernel, launch) for launch in launches if launch.tuned == choice.tuned])}
         for choice in launches]
      roomy: most([choice for choice in choices if 2 * choice.bytes <= param.scratchpad_bytes], by="bytes")
    value: (roomy or first(sorted(choices, by="bytes")))["values"]
  likely_bytes(kernel, launch):
    let:
      found: most(kernel.usage(launch, param.assumed_extent, param.assumed_element_bytes), by="bytes").bytes or 0
    value: found if known(found) else 0

  # The keyword, the entry of a dictionary or the assignment to one that sets an option.
  setting_at(node): >-
    first(each for each in [node, node.parent, node.parent.parent][:1 if node.kind == "call" else 3]
          if each.kind in ["keyword_argument", "pair"] or each.kind == "assignment" and each.field("left").kind == "subscript")
  is_own_option(option): >-
    setting_at(option.node) != none
    and not any(other.node == option.node for launch in original_launches for other in launch.options)
