# The PyTorch version that the backend is judged against, and the backend's own name and version.
tables:
  releases: ["2.0", "2.1", "2.2", "2.3", "2.4", "2.5", "2.6", "2.7", "2.8", "2.9", "2.10", "2.11", "2.12", "2.13"]

define:
  # Nearer the top of the tree comes first, and a plain name before a variant such as requirements_2.4.txt.
  top_first(files): >-
    [each.file for each in sorted([{"file": file, "rank": [len(file.relative.split("/")), len(file.name)]} for file in files],
                                  by="rank")]
  packaging_files(glob): top_first(target.files(glob, "product"))
  metadata_files: packaging_files(["*.dist-info/METADATA", "PKG-INFO"])
  project_tables: present([data(file).get("project") for file in packaging_files("pyproject.toml") if known(data(file))])

  torch_requirements: >-
    [found for found in
       [requirement(item.value, item) for table in project_tables for item in table.get("dependencies").children]
       + [each for file in metadata_files + packaging_files(["requirements*.txt", "requirements/*.txt"])
          if known(requirements(file)) for each in requirements(file)]
       + [requirement(text.text, text) for file in packaging_files(["setup.py", "setup.cfg"]) if known(file.text)
          for text in file.search(r"^[^#\n]*?(?<![\w-])(torch\s*[=~>]=\s*\d[\w.+*]*)")]
       + [requirement(item.value, item) for file in packaging_files("pyproject.toml") if known(data(file))
          for item in data(file).get("build-system", "requires").children]
     if found.name == "torch"]
  candidate(version, kind, at): '{"version": version, "kind": kind, "place": at.place}'
  # Build settings that name a version under a key for PyTorch. One marked as current comes first.
  configured_versions: >-
    [each.found for each in sorted(
       [{"found": candidate(str(item.value), f"the build setting {'.'.join(item.keys)}", item.node),
         "rank": not any(key in ["current", "default"] for key in item.keys)}
        for file in target.files(["*.json", "*.yaml", "*.yml"], ["product", "ci"]) if file.relative.matches("(?i)build|profile|version")
        if known(file.text) and file.text.matches(r"(?i)(torch|_pt\b|\bpt_)") and known(data(file))
        for item in data(file).descendants
        if not is_record(item.value) and str(item.value).matches(r"^2\.\d+(\.\d+)?$")
        if any(str(key).matches(r"(?i)(^|[_-])(py)?torch([_-]versions?)?$|(^|_)pt(_versions?)?$") for key in item.keys)],
       by="rank")]
  pinned_versions: >-
    [{"version": each.exact, "kind": "an exact pin", "place": each.place} for each in torch_requirements if each.exact]
    + [{"version": each.lower, "kind": "a lower bound", "place": each.place} for each in torch_requirements if each.lower]
  pytorch_versions: >-
    pinned_versions + configured_versions
    + [candidate(line.text, "the version of this PyTorch tree", line) for line in target.file("version.txt").search(r"^(\d\S+)")
       if is_pytorch_tree]
  sourceless_version: none if target.has_source else running_version
  pytorch_version: param.pytorch_version or sourceless_version or first(pytorch_versions).version or last(tables.releases)
  pytorch_version_source: >-
    "given" if param.pytorch_version
    else "the one that ran the probes" if sourceless_version
    else f"{first(pytorch_versions).kind} at {first(pytorch_versions).place}" if pytorch_versions
    else "the newest that this pack knows; the backend names none"
  is_release(text): text.matches(r"^v?\d+\.\d+") and any(version(each) == version(text)[:2] for each in tables.releases)

  # A plug-in further down has a name and a version of its own.
  is_outermost(file): >-
    len(file.relative.split("/")) == len(first(packaging_files(["setup.py", "pyproject.toml"])).relative.split("/"))
  package_field(key): >-
    first(line.text for file in metadata_files for line in file.search(f"(?i)^{key}:[ \t]*(.*\\S)"))
    or first(table.get(key).value for table in project_tables if is_outermost(table.file) and is_text(table.get(key).value))
  setup_argument(key): >-
    first(found.text for file in packaging_files("setup.py") if is_outermost(file) and known(file.text)
          for found in file.search(r"(?s)\bsetup\(.*?\b" + key + r"\s*=\s*[\"']([^\"'\n]+)[\"']"))
  package_name: package_field("name") or setup_argument("name")
  backend_version: package_field("version") or setup_argument("version")
