# Not recognised is not absent. Each of these may hold kernels that were not found, so the rows that it could raise are
# unverified.
tables:
  dispatcher_words: [empty.memory_format, _copy_from_and_resize, _local_scalar_dense, convolution_overrideable,
    max_pool2d_with_indices, _adaptive_avg_pool2d, native_layer_norm, nll_loss_forward, _index_put_impl_]

define:
  operator_submodule: >-
    first(each for each in absent_submodules
          if each.text.matches(r"(?i)(^|[-_/])(ops?|operators?|kernels?|aten)([-_/]|$)") or not source_kernels)
  unless_in_submodule(outcome): >-
    may_earn_more(outcome.points, outcome.at, f"{outcome.evidence}. The submodule `{operator_submodule.text}` is absent and may hold more")
    if operator_submodule and outcome.points < 2 else outcome
  absent_source: >-
    [unexplained(each, f"The submodule `{each.text}` is absent and may hold more", none) for each in present([operator_submodule])]
    + [unexplained(none, f"The kernels may be compiled into {file.relative}", none) for file in binaries[:1] if not cpp_kernels]

  # A template's registrations are explained by the list that its generator reads.
  unread_cpp: >-
    [unexplained(call.node, f"{call.node.place} includes `{call.literal}`, which is not here" if call.name == "#include"
                 else f"{call.node.place} registers operators whose names were not worked out", none)
     for call in unnamed_cpp_registrations if call.node.file.language == "cpp" or not listed_kernels]
    + [unexplained(b, f"{b.place} registers on `{b.args[1]}`, a macro that only the build defines", none)
       for b in library_blocks if b.file.language == "cpp" and len(b.args) == 3 and b.args[0] in ["aten", "_"]
       and key_in(b.args[1]).matches("^[A-Z0-9]+_[A-Z0-9_]+$") and not is_pytorch_tree]
  unread_python: >-
    [unexplained(each.at, f"{each.at.place} registers operators whose names were not worked out", none)
     for each in python_aten_registrations if not each.name and (dispatch_key in each["keys"] or has_unread_key(each))]
    + [unexplained(each.at, f"{each.at.place} registers on a key that was not worked out", none if each.name == "*" else [each.name])
       for each in python_aten_registrations if each.name and has_unread_key(each)]
  has_unread_key(registration): >-
    not any(key in tables.upstream.devices + tables.upstream.keys + ["cpu", "cuda", "meta", dispatch_key]
            or key.startswith(tables.upstream.key_prefixes) or is_device_key(key) for key in registration["keys"])
    and (registration.space or registration.name in tables.operator_of_kernel)
  unread_generator: >-
    [unexplained(at, f"{at.place} generates registrations from a list that was not found", none)
     for at in present([generator]) if not listed_kernels]
    + [unexplained(file.at_line(1), f"{file.relative} lists operators in a form that was not followed", none)
       for file in yaml_naming_operators if generator and is_read(file) and not any(k.at.file == file for k in listed_kernels)
       and file.text.matches(r"aten::|\.(out|Tensor|Scalar)\b|addmm")]
  # The dispatcher's own interface, and functions that are handed a library by code that was not followed.
  unread_libraries: >-
    [unexplained(m, f"{m.place} registers kernels outside a `TORCH_LIBRARY_IMPL` block", none)
     for m in cpp_mentions(source, ["registerImpl", "registerFallback", "RegisterOperators", "aoti_torch_library_impl", "Library&", "Library &"],
                           r"\b(?:registerImpl|registerFallback|RegisterOperators|aoti_torch_library_impl)\(|\bLibrary ?& ?\w+\) *\{")
     if not is_pytorch_tree and not any(k.at.file == m.file for k in cpp_kernels)]

  unfollowed_registrations: absent_source + unread_cpp + unread_python + unread_generator + unread_libraries

  catch_all_bodies: >-
    [reach for each in cpp_registrations if each.key == dispatch_key and each.call.name == "fallback" and each.call.args
     for reach in cpp_reach(source, last(each.call.args), each.call.node, 4)]
    + present([each.function.reach for each in python_on([dispatch_key]) if each.name == "*"])
  open_handlers: >-
    [unexplained(reach.node, f"The catch-all at {reach.node.place} does not always use the CPU, and may serve more operators", none)
     for reach in catch_all_bodies if general_detours(reach) and not any(call.always for call in general_detours(reach))]
    + [unexplained(k.at, f"The catch-all at {k.at.place} does not use the CPU, and may serve any operator", none)
     for k in source_kernels if k.name == "*" and k.key == dispatch_key and k.kind == "native"]
    + [unexplained(at, f"`__torch_dispatch__` at {at.place} may serve more operators", none)
       for at in ([] if has_own_arithmetic else torch_dispatches)]

  # An operator that product code names, or fills a dispatch stub for, and that has no kernel of any kind.
  registered_stems: >-
    grouped([{"stem": stem_of(k.name)} for k in source_kernels], "stem")
  unregistered_stems: >-
    unique([stem_of(name) for name in tables.operator_of_kernel.keys() + tables.core_operators.keys()
            if stem_of(name) not in registered_stems])
  named_operators:
    let:
      stems: '"(" + "|".join(unregistered_stems) + ")"'
      named: >-
        [found for language in ["python", "cpp"] for file in source.containing(["aten::", "aten."], language)
         for found in file.search(r"\baten(?:::|\.)" + stems + r"\b")]
      overloads: >-
        [found for language in ["python", "cpp"] for file in source.containing(['.Tensor"', 'out"', ".Tensor'", "out'"], language)
         for found in file.search(r"[\x22\x27]" + stems + r"\.(?:Tensor|\w*out)[\x22\x27]")]
      # Beside kernels that were found, or a name that only the dispatcher uses, a string is likely to be an operator.
      near_kernels: >-
        unique([k.at.file for k in python_kernels]
               + [file for language in ["python", "cpp"] for file in source.containing(tables.dispatcher_words, language)])
      quoted: >-
        [found for file in near_kernels for found in file.search(r"^(?![ \t]*(?:#|//)).*?[\x22\x27]" + stems + r"(?:\.\w+)?[\x22\x27]")]
      stubs: >-
        [found for file in source.containing("_DISPATCH(", "cpp")
         for found in file.search(r"\bREGISTER_\w*DISPATCH\(\s*" + stems + r"_(?:\w+_)?stub\b")]
    value: >-
      [unexplained(at, f"{at.place} names `{at.text}`, in a way that was not followed to a registration", [at.text + ".*"])
       for at in unique(named + overloads + quoted + stubs, "text")] if unregistered_stems and not is_pytorch_tree else []

  under_other_headings: >-
    [unexplained(heading.node, f"{heading.node.place} lists operators under `{heading.key}`, which was not followed",
                 [entry_name(entry) for entry in heading.children])
     for heading in operator_headings if heading.key not in tables.kernel_headings + tables.modifier_headings]

  in_other_cells: >-
    [unexplained(entry.node, f"{entry.node.place} names `{names[0]}`, in a way that was not followed to a registration", names)
     for entry in ([] if yaml_kernels else generator_entries) for names in [operators_among(entry.cells)]
     if names and not listed_operator(entry)]

  # Once something may serve any operator, nothing more need be sought.
  source_unexplained: unfollowed_registrations + open_handlers or named_operators + under_other_headings + in_other_cells

  # For a row that a kernel among `doubts` could raise.
  unless_unexplained(outcome, doubts): >-
    may_earn_more(outcome.points, outcome.at or first(doubts).at,
                  f"{outcome.evidence}. {first(doubts).why}" + ("" if dump else f". {ask_the_dispatcher}"))
    if outcome.points < 2 and doubts else outcome
