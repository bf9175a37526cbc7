# `--set registrations=FILE`: what scripts/registrations.py found in the dispatcher. It settles what is registered.
# Only the source shows what a kernel does.
tables:
  # `boxed` is one C++ function for many operators. `default` is a catch-all that PyTorch itself installs.
  dump_forms: [kernel, boxed, fallthrough, default]

define:
  dump: named_data(param.registrations) if param.registrations else none
  script_command: '"`rulecheck print-script registrations --pack pytorch-ice`"'
  ask_the_dispatcher: f"To settle it, run the script from {script_command}"
  dump_notice: >-
    f"What is registered comes from the dispatcher of PyTorch {dump.value.get('pytorch', 'of an unknown version')}, by way of {param.registrations}."
    if dump and is_scored else none

  is_dump(content): >-
    is_record(content) and content.get("format") == 1 and all(is_text(content.get(name)) and content[name] for name in ["device", "key"])
    and is_record(content.get("kernels")) and is_record(content.get("custom_operators"))
    and all(is_record(forms) and all(is_text(name) and form in tables.dump_forms for name, form in forms.items())
            for forms in content["kernels"].values())
    and all(is_text(name) and is_list(keys) for name, keys in content["custom_operators"].items())
  dump_fault:
    let:
      content: dump.value
      # Until a backend renames PrivateUse1, the device has this name.
      names: '[backend, "privateuseone"]'
    value: >-
      none if not dump
      else f"has format {content['format']}, and this pack reads format 1"
        if is_record(content) and number(content.get("format")) not in [none, 1]
      else f"is not the output of the script that {script_command} prints" if not is_dump(content)
      else f"is for the key `{content['key']}`, and this backend's is `{dispatch_key}`. Give the script `--device {backend}`"
        if content["key"] != dispatch_key
      else f"is for the device `{content['device']}`, and this backend is `{backend}`. If they are one, pass `--device {content['device']}`"
        if content["device"] not in names
      else f"holds no kernel on `{dispatch_key}`. Give the script the module that loads the backend"
        if not content["kernels"].get(dispatch_key)
      else none

  # As `kernel_record`, with its `form`. A fork's defaults are its own.
  dumped_on(key): >-
    [{"name": each.key.removeprefix("aten::"), "key": key, "form": each.value, "at": each.node}
     for each in dump.get("kernels", key).children if each.value != "default" or path in ["fork", "hybrid"]]
  source_kernels_by_name: grouped(source_kernels, "name")
  written_as(entry): >-
    first(k for name in [entry.name, entry.name.split(".")[0] + ".*"]
          for k in source_kernels_by_name.get(name) if k.key == entry.key)
  dumped_entries: >-
    [{"entry": entry, "written": written_as(entry)} for key in dump.value["kernels"] for entry in dumped_on(key)]
  # One function for many operators may copy to the CPU or feed a compiler, and only its source tells which.
  is_unread(entry, written): entry.key == dispatch_key and entry.form in ["boxed", "default"] and not written
  dumped_kernels: >-
    [kernel_record(entry.name, entry.key,
                   "fallthrough" if entry.form == "fallthrough" else written.kind if written.kind in ["cpu", "throws"] else "native",
                   written.at or entry.at)
     for each in dumped_entries for entry in [each.entry] for written in [each.written] if not is_unread(entry, written)]
  dumped_unexplained: >-
    [unexplained(entry.at, f"The dispatcher holds {what} at {entry.at.place}, whose body was not found in the source",
                 none if entry.name == "*" else [entry.name])
     for each in dumped_entries for entry in [each.entry] if is_unread(entry, each.written)
     for what in ["a catch-all" if entry.name == "*" else f"a boxed kernel for `{entry.name}`"]]

  dumped_custom_operators: '[each for each in dump.get("custom_operators").children if is_own_namespace(each.key.split("::")[0])]'
  dumped_custom_kernel(keys): first(each.node for each in dumped_custom_operators if any(key in each.value for key in keys))

  # A row that asks whether something is registered. `in_source` is what the source alone earns, `held` the place in the
  # dump that shows it, or none, and `what` a phrase such as "kernel on `Meta`".
  settled(in_source, held, what): >-
    in_source if not dump or held and in_source.points == 2
    else earns(2, held, f"The dispatcher holds a {what}: {held.place}") if held
    else earns(1, in_source.at, f"Written at {in_source.at.place}, but the dispatcher holds no {what}")
      if in_source.points == 2
    else earns(in_source.points, in_source.at, f"The dispatcher holds no {what}")
