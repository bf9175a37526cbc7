# Kernels that a generator registers from a list of its own design: TOML, JSON, CSV, plain text, Python, or YAML in a
# shape that listed-kernels.yaml does not know.
tables:
  generator_lists:
    files: ["*.toml", "*.json", "*.yaml", "*.yml", "*.csv", "*.tsv", "*.txt", "*.list", "*.lst", "*.ops", "*.def", "*.spec",
      "*.cfg", "*.ini", "*.tbl"]
    # Words that keep an entry out: as its value, as a heading over it, or as a field that is true.
    left_out: '(?i)(^|[-_ ])(planned|todo|wip|draft|pending|future|disabled?|skip(ped)?|exclude[ds]?|ignored?|unsupported|unimplemented|not.implemented|broken|blocked|(deny|block|black)list|removed|retired)($|[-_ ])'
    # Fields that keep it out if they are false.
    switches: '(?i)^(enabled?|register(ed)?|supported|implemented|generate|emit|active|ready|build|on)$'
    on_cpu: '(?i)^(cpu|host)$|fall_?back'

define:
  # The generator itself, and the scripts and build files that name it or lie beside it.
  generator_tools(template): >-
    unique([template] + [file for language in ["python", none] for file in source.containing(template.name, language)]
           + [file for file in source.files if file.language == "python" and folder_of(file) == folder_of(template)])
  lists_read_for(template):
    let:
      tools: generator_tools(template)
    value: >-
      [file for file in target.files(tables.generator_lists.files, role="product")
       if file not in tools and file.name != "pyproject.toml" and any(
         file.name in tool.text or "*." + last(file.name.split(".")) in tool.text and last(folder_of(file).split("/")[:-1]) in tool.words
         for tool in tools)]
      + [file for file in tools if file.language == "python"
         and (file == template or template.name in file.text or any(stem_of(file.name) in tool.words for tool in tools if tool != file))]
  # `if op["state"] == "later": continue`, and `if op.state != "later"` around the work.
  values_skipped_by(template): >-
    [found.text for tool in generator_tools(template) for pattern in
     [r"==\s*[\x22\x27](\w+)[\x22\x27]\s*:\s*continue\b", r"!=\s*[\x22\x27](\w+)[\x22\x27](?!\s*:\s*(?:continue|raise|return)\b)"]
     for found in tool.search(pattern)]

  is_off(value): value == false or str(value).lower() in ["false", "no", "off", "0"]
  is_on(value): value == true or str(value).lower() in ["true", "yes", "on", "1"]
  # An entry's own field outranks that of the group around it.
  settings_of(entry): entry.fields.items() + [pair for pair in entry.inherited.items() if pair[0] not in entry.fields]
  # A sentence is a remark, and marks nothing.
  marks_of(entry): >-
    [each for each in entry.headings + entry.cells[1:] + [value for name, value in settings_of(entry)]
                      + [name for name, value in settings_of(entry) if is_on(value)]
     if is_text(each) and len(each.split()) < 3]
  is_left_out(entry, skipped): >-
    any(each in skipped or each.matches(tables.generator_lists.left_out) for each in marks_of(entry))
    or any(name.matches(tables.generator_lists.switches) and is_off(value) for name, value in settings_of(entry))
    or not entry.fields and len(entry.cells) == 2 and is_off(entry.cells[1])
  live_entries(template): >-
    [entry for skipped in [values_skipped_by(template)] for file in lists_read_for(template) for entry in list_entries(file)
     if not is_left_out(entry, skipped)]

  operators_among(values): >-
    [name for each in values if is_text(each) for name in [operator_name(each.split("(")[0].strip().removeprefix("aten."))]
     if name in tables.operator_of_kernel or name in tables.core_operators]
  operator_fields_of(fields): present([fields.get(name) for name in tables.operator_fields if name != "name"])
  # What stands inside an operator's entry only describes that operator.
  listed_operator(entry): >-
    none if operator_fields_of(entry.inherited) or any(each.matches("(?i)need|depend|require|calls|uses") for each in entry.headings)
    else first(operators_among(operator_fields_of(entry.fields) or entry.cells[:1] + present([entry.fields.get("name")])
                               + [each for each in entry.cells if "." in str(each)]))
  kind_of_entry(entry, name):
    let:
      function: first(each for each in entry.cells if is_text(each) and each.matches(r"^[A-Za-z_][\w:]*$") and each != name)
    value: >-
      "cpu" if any(each.matches(tables.generator_lists.on_cpu) for each in marks_of(entry))
      else listed_kind(name, function, entry.node)
  # Lists of autocast policies or of shapes name operators too.
  registers_kernels(entry): >-
    not any(each.lower() in tables.modifier_headings or each.matches("(?i)autocast|(^|_)amp($|_)|precision|fp32|promote")
            for each in entry.headings + [stem_of(entry.node.file.name)])
  generator_entries: >-
    [entry for entry in live_entries(generator.file) if registers_kernels(entry)] if generator and not is_pytorch_tree else []
  # A group of operators may be named after one, such as `embedding`.
  group_paths: unique([entry.headings[:size + 1] for entry in generator_entries if listed_operator(entry) for size in range(len(entry.headings))])
  generated_kernels: >-
    [kernel_record(name, dispatch_key, kind_of_entry(entry, name), entry.node) for entry in generator_entries
     for name in present([listed_operator(entry)]) if entry.headings + entry.cells[:1] not in group_paths]
