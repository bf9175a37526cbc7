# The calls in Python that register a kernel. The engine follows names and functions through decorators, lists, tables and
# loops, from any module; in what it gives, `?` stands for a part that only a run settles.
define:
  library_files: >-
    [file for file in source.containing([".impl", "@impl(", " impl(", "\nimpl(", "register_kernel", ".fallback("], "python")
     if not is_pytorch_tree and file.text.matches(r"\b(impl|register_kernel|fallback)\b") and file.text.matches("(?i)lib|aten|custom_op")]
  # A value's text, or those of a list's items.
  texts_in(values): >-
    [each.spelling for value in values for each in (value.parts if value.spelling == "?" else [value])]
  is_library(value): value.spelling.endswith("Library()")
  # `torch.library` takes a device's name for its key, and a backend may ask PyTorch for either.
  key_named(text): >-
    dispatch_key if text.lower() in [backend, dispatch_key.lower()]
      or dispatch_key == "PrivateUse1" and (text == "privateuseone" or text.endswith("privateuse1_backend_name()"))
    else text.removesuffix(".name").split("DispatchKey.")[-1]

  # `aten::add.out`, `torch.ops.aten.add.out` or, on a library for aten, `add.out`. `whole` is what follows the name of
  # an operator object that names no overload.
  aten_name(spelling, whole):
    let:
      name: first(spelling.removesuffix(".name()").removesuffix(".__name__").find_all(r"(?:^|\.)aten(?:\.|::)(\w+(?:\.[\w?]+)?)$"))
    value: >-
      none if not name else stem_of(name) + ".*" if "?" in name
      else name + whole if "." not in name and "::" not in spelling else operator_name(name)

  # `library.impl(name, kernel, key)`, `impl(library, name, key)`, `impl("aten::name", key, kernel)`, `register_kernel`
  # and `library.fallback(kernel, key)`, each perhaps as a decorator.
  python_registration(call):
    let:
      library: first(each for each in present([call.receiver]) + call.given if is_library(each))
      given: '[each for each in call.given if not is_library(each)]'
      operator: none if call.name == "fallback" else call.keyword(["op_name", "qualname", "op"]) or first(given)
      spelling: operator.spelling or ""
      rest: '[each for each in given if each != operator]'
      space: >-
        spelling.split("::")[0] if "::" in spelling else first(spelling.find_all(r"\bops\.(\w+)\."))
        or first(each.spelling for each in library.parts[:1] if "?" not in each.spelling)
      function: first(each for each in rest if not each.is_constant and key_named(each.spelling) != dispatch_key
                      and (each.spelling != "?" or each.reach))
    value: >-
      {"at": call.node, "written_at": operator.node or call.node, "space": space, "function": function,
       "keys": [key_named(text) for text in texts_in(rest + (library.parts or [])[2:])],
       "name": "*" if call.name == "fallback" else aten_name(spelling, "")
               or (operator_name(spelling) if operator.is_constant and space in ["aten", none] and "?" not in spelling else none)}
  python_registrations: >-
    [python_registration(call) for call in python_flows(source, library_files, ["impl", "register_kernel", "fallback"]) if call.given]
  python_aten_registrations: '[each for each in python_registrations if each.space in ["aten", "_", none]]'
