id: wrapper-imports
title: The conversion defines what wrapper.py imports from it
rationale: Otherwise wrapper.py cannot be imported, and its launches say nothing about the kernel that is reviewed.
let:
  is_open: len(target.main.find("(wildcard_import) @star")) > 0
each: >-
  statement in (wrapper_file.find("(module (import_from_statement) @statement)") if is_conversion else [])
  if statement.field("module_name").text.removeprefix(".") + ".py" == target.main.name
  for name in statement.find("[(import_from_statement name: (dotted_name) @name) (aliased_import name: (_) @name)]")
where: not is_open and not any(each.text == name.text for each in target.main.find("(identifier) @name"))
evidence: wrapper.py imports `{name.text}`, which {target.main.name} does not define.
fix: Import {listed(kernels)}, or rename the kernel.
examined: "{plural(sites, 'imported name')}"
tests:
  - {name: the kernel's own name, sample: row_sum, status: PASS}
  - name: another name
    sample: row_sum
    edit: [[wrapper.py, import row_sum, "import row_sum_spyre as row_sum  # expect: fail"]]
    says: "`row_sum_spyre`"
