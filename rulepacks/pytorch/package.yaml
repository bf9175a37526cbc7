# The backend's own package: its files, name and version.
define:
  # Nearer the top of the tree comes first, and a plain name before a variant such as requirements_2.4.txt.
  depth(file): len(file.relative.replace("requirements/", "").split("/"))
  packaging_files(glob): >-
    [each.file for each in sorted([{"file": file, "rank": [depth(file), len(file.name)]} for file in target.files(glob, "product")],
                                  by="rank")]
  # What `import torch` loads.
  autoload_entries: >-
    entry_points([file for file in source.files if file.name in ["setup.py", "pyproject.toml", "setup.cfg", "entry_points.txt"]],
                 "torch.backends")
  metadata_files: packaging_files(["**/*.dist-info/METADATA", "PKG-INFO"])
  pyprojects: '[data(file) for file in packaging_files("pyproject.toml") if known(data(file))]'
  project_tables: present([each.get("project") or each.get("tool", "poetry") for each in pyprojects])
  setup_calls: >-
    [call for file in packaging_files("setup.py") if known(file.root) for call in calls(file) if call.name == "setup"]

  # A plug-in further down has a name and a version of its own.
  is_outermost(file): depth(file) == depth(first(packaging_files(["setup.py", "pyproject.toml"])))
  package_field(key): >-
    first(line.text for file in metadata_files for line in file.search(f"(?i)^{key}:[ \t]*(.*\\S)"))
    or first(table.get(key).value for table in project_tables if is_outermost(table.file) and is_text(table.get(key).value))
  text_value(node): node.value if known(node.value) and is_text(node.value) else none
  setup_argument(key): >-
    first(text_value(keyword) for call in setup_calls if is_outermost(call.file) for keyword in call.keywords if keyword.name == key)
  package_name: package_field("name") or setup_argument("name")
  backend_version: package_field("version") or setup_argument("version")
