# What may be deleted when nothing uses its result. `lists` is the `data` of `no-leftovers`.
define:
  is_plain_operation(call, lists):
    let:
      is_method: call.receiver != none and not imports_of(first(call.find("(identifier) @root")))
      names: >-
        [call.callee] + [f"{owner}.{call.name}" for owner in ["tile", "descriptor", "triton.language"] if is_method]
      row: first(tables.operations.get(name) for name in names)
      kind: row.get("kind") or tables.operations.get(row.get("same_as") or "").get("kind")
    value: >-
      known(call.callee) and kind != none and kind not in lists.effect_kinds and not call.name.matches(lists.may_act)
      and not any(keyword.name == "volatile" for keyword in call.keywords)
  only_computes(call, lists): >-
    is_plain_operation(call, lists)
    or known(call.definition) and call.definition != none and not call.definition.find("(assert_statement) @check")
       and all(is_plain_operation(inner, lists) for inner in call.definition.field("body").find("(call) @call"))
  # On the host, `+=` changes a tensor in place, and importing a module runs it.
  host_effects(function, lists): >-
    [call for call in function.calls
     if not (known(call.callee) and call.callee in lists.host_functions or call.receiver and call.name in lists.host_methods)]
    + [each.statement for each in function.find("(augmented_assignment left: (_) @name)")]
    + [each for each in function.find("[(import_statement) (import_from_statement)] @statement")
       if not each.text.matches(r"\boriginal\b")]

  imported_items(file): >-
    file.find("(module [(import_statement name: (_) @item) (import_from_statement name: (_) @item)])")
  is_read(name, file): >-
    any(each.text == name and not each.statement.kind.startswith("import_") for each in file.find("(identifier) @name"))
