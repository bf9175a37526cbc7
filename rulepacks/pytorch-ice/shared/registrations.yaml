# `--set registrations=FILE`: what scripts/registrations.py found in the dispatcher. It settles what is registered.
# Only the source shows what a kernel does.
parameters:
  registrations: {type: path, help: "What the dispatcher holds, from the script that `rulecheck print-script registrations` prints."}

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
  source_kernels_by_name: grouped(dispatcher_kernels, "name")
  written_as(entry): >-
    first(k for name in [entry.name, stem_of(entry.name) + ".*"] for k in source_kernels_by_name.get(name) if k.key == entry.key)
  # Python that sends operators to the CPU, whose names only a run settles.
  unnamed_fallback: >-
    first(each.at for each in python_aten_registrations if not each.name and dispatch_key in each["keys"]
          and each.function.reach and kind_of_catch_all(each.function.reach) == "cpu")
  # `kind` is none where nothing is known, and `doubt` says why the kernel may be more than its `kind`.
  judged(entry):
    let:
      written: written_as(entry)
      is_unread: not written and entry.key == dispatch_key and entry.form != "fallthrough"
      what: '"a catch-all" if entry.name == "*" else f"a kernel for `{entry.name}`"'
      # One function for many operators may copy to the CPU or feed a compiler.
      is_generic: is_unread and entry.form != "kernel"
      may_fall_back: is_unread and unnamed_fallback != none
    value: >-
      {"name": entry.name, "key": entry.key, "at": written.at or entry.at,
       "kind": "fallthrough" if entry.form == "fallthrough" else none if is_generic else "cpu" if may_fall_back
               else written.kind if written.kind in ["cpu", "throws"] else "native",
       "doubt": f"The dispatcher holds {what} at {entry.at.place}, whose body was not found in the source" if is_generic
                else f"The dispatcher holds {what}, which may or may not be the CPU fallback at {unnamed_fallback.place}"
                  if may_fall_back else none}
  judged_entries: '[judged(entry) for key in dump.value["kernels"] for entry in dumped_on(key)]'

  # The dispatcher knows nothing of what lies behind a catch-all or `__torch_dispatch__`.
  dumped_kernels: >-
    [kernel_record(each.name, each.key, each.kind, each.at) for each in judged_entries if each.kind]
    + (table_kernels if tables_serve_the_device else [])
  dumped_unexplained: >-
    [unexplained(each.at, each.doubt, none if each.name == "*" else [each.name]) for each in judged_entries if each.doubt]
    + [each for each in open_handlers if "*" in dump.value["kernels"][dispatch_key] or tables_serve_the_device]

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
