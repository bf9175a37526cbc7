# The versions of PyTorch that the backend names.
define:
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
  # The package at the top of the tree speaks before one further down. Within one, a pin beats a bound.
  required_versions: >-
    [each.found for each in sorted(
       [{"found": candidate(version, kind, found), "rank": [depth(found.node.file), rank]} for found in torch_requirements
        for rank, kind, version in [[1, "an exact pin", found.exact], [2, "a lower bound", found.lower],
                                    [3, "an upper bound", newest_allowed(found)]] if version],
       by="rank")]
  newest_allowed(found): >-
    last(release for release in tables.releases if found.allows(release))
    if not (found.exact or found.lower or found.allows(last(tables.releases))) else none

  # A constant such as `MIN_TORCH_VERSION = "2.6.0"`, in a file that reads PyTorch's version.
  spelled_version(value): >-
    ".".join([str(part) for part in value]) if is_list(value) else value if is_text(value) else none
  checked_versions: >-
    [candidate(spelled, f"the constant {assignment.field('left').text}", assignment)
     for file in packaging_files(["setup.py", "__init__.py", "*version*.py", "*compat*.py"])
     if not is_pytorch_tree and depth(file) <= 3 and known(file.text) and file.text.matches(r"torch\.(__version__|version)|version\(.torch.\)")
     for assignment in file.find('(module (expression_statement (assignment left: (identifier)) @assignment))')
     if assignment.field("left").text.matches(r"(?i)^(?=.*torch)(?=.*(min|require|expect|support|pin))(?!.*(max|vision|audio|\d))")
     for right in [assignment.field("right")] for value in [(right.args[0] if right.kind == "call" else right).value] if known(value)
     for spelled in [spelled_version(value)] if spelled.matches(r"^[12]\.\d+")]
  # A variable of a build script, such as `PYTORCH_TAG=v2.7.1`.
  scripted_versions: >-
    [candidate(found.text, "a build script's setting", found)
     for file in packaging_files(["*build*.sh", "CMakeLists.txt"]) if not is_pytorch_tree and known(file.text)
     for found in file.search(r"^[ \t]*(?:export |set\()?(?:PY)?TORCH_(?:VERSION|TAG|BRANCH)[= ]\"?v?(2\.\d+(?:\.\d+)?)\b")]
  tree_version: >-
    [candidate(line.text, "the version of this PyTorch tree", line) for line in target.file("version.txt").search(r"^(\d\S+)")
     if is_pytorch_tree]
  pytorch_versions: tree_version + required_versions + checked_versions + configured_versions + scripted_versions
  is_release(text): is_one_of_releases(text, tables.releases)
