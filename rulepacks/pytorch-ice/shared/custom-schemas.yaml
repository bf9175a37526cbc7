# The operators that the backend defines for itself.
tables:
  # Namespaces whose schemas belong to PyTorch or to another library.
  foreign_namespaces: [_, aten, prim, prims, quantized, _quantized, c10d, _c10d_functional, c10d_functional,
    _c10d_functional_autograd, _dtensor, symm_mem, inductor, fsdp, profiler, torchvision, torchaudio, torchao, fbgemm]

define:
  is_own_namespace(name): name != none and name not in tables.foreign_namespaces
  constant_text(node): >-
    node.value if known(node.value) and is_text(node.value)
    else python_object(node).value if node.kind in ["identifier", "attribute"] and is_text(python_object(node).value) else none
  texts_given(call): present([constant_text(each) for each in (call.args or []) + (call.keywords or [])])

  schema_files: >-
    [file for file in source.containing(["custom_op(", "triton_op(", ".define(", "@define("], "python")
     if not is_pytorch_tree and file.text.matches(r"\bLibrary\b|\blibrary\b|_LIB\b|_lib\b")]
  schema_flows: '[call for call in python_flows(source, schema_files, ["custom_op", "triton_op", "define"]) if call.given]'
  schema_calls: unique([call.node for call in schema_flows])
  # A name that is only computed at run time holds a `?`.
  python_schema(call):
    let:
      library: first(each for each in present([call.receiver]) + call.given if is_library(each))
      name: (first(each.spelling for each in call.given if not is_library(each)) or "?").split("(")[0].strip()
      space: first(library.parts).spelling or (backend if call.name != "define" or "?" not in name else "_")
    value: '{"name": name if "::" in name else f"{space}::{name}", "at": call.node}'
  python_schemas: >-
    [each for call in schema_flows for each in [python_schema(call)] if is_own_namespace(each.name.split("::")[0])]

  cpp_schemas: >-
    [{"name": b.args[0] + "::" + (first(call.strings) or "").split("(")[0].split("::")[-1], "at": call}
     for b in cpp_calls(source, ["TORCH_LIBRARY", "TORCH_LIBRARY_FRAGMENT", "STABLE_TORCH_LIBRARY"], templates=true)
     if b.block and is_own_namespace(first(b.args)) for call in block_calls(b) if call.name == "def"
     and not call.code.matches(r"\bclass_\b|\btorch::init\b")]
  listed_custom_schemas: >-
    [{"name": backend + "::" + entry_name(entry), "at": entry.node}
     for heading in operator_headings if heading.key in ["custom", "custom_autograd"] for entry in heading.children]

  custom_schemas: cpp_schemas + python_schemas + listed_custom_schemas
  first_schema: first(custom_schemas).at
  custom_operators: sorted(unique([each.name for each in custom_schemas if each.name.matches(r"^\w+::[\w.]+$")]))
