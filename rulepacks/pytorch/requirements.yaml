# What the package says that it needs of PyTorch. Extras, the docs' requirements and false markers say nothing.
tables:
  # A marker is true if it holds on one of these. Requirements for the earlier ones come first.
  platforms:
    - {sys_platform: linux, platform_system: Linux, os_name: posix, platform_machine: x86_64, python_version: "3.12", python_full_version: "3.12.0"}
    - {sys_platform: linux, platform_system: Linux, os_name: posix, platform_machine: aarch64, python_version: "3.12", python_full_version: "3.12.0"}
    - {sys_platform: darwin, platform_system: Darwin, os_name: posix, platform_machine: arm64, python_version: "3.12", python_full_version: "3.12.0"}
    - {sys_platform: win32, platform_system: Windows, os_name: nt, platform_machine: AMD64, python_version: "3.12", python_full_version: "3.12.0"}
  side_requirements: '(?i)(^|[\W_])(docs?|examples?|bench\w*|lint\w*|demos?|tutorials?)([\W_]|$)'
  development_requirements: '(?i)(^|[\W_])(dev\w*|tests?|ci)([\W_]|$)'

define:
  listed_in(datum): '[requirement(item.value, item) for item in datum.children if is_text(item.value)]'
  project_requirements: >-
    [found for project in pyprojects
     for found in listed_in(project.get("project", "dependencies")) + listed_in(project.get("build-system", "requires"))]

  # Poetry writes `^2.5` or `~2.5` for a lower bound, and a bare version for a pin.
  poetry_bounds(text): >-
    ">=" + text.strip("^~=") if text.startswith(["^", "~"]) else "==" + text if text.matches(r"^\d") else text.strip("*")
  poetry_requirements(table): >-
    [requirement("torch" + poetry_bounds(str(choice.get("version").value or choice.value))
                 + (f"; {choice.get('markers').value}" if choice.get("markers") else ""), choice)
     for entry in present([table.get("torch")]) for choice in (entry.children if is_list(entry.value) else [entry])
     if not choice.get("optional").value]

  # The strings of setup.py that are whole requirements, unless only an extra or a description takes them.
  feeds(call, keywords, node): >-
    any(origin.contains(node) for keyword in call.keywords if keyword.name in keywords
        for origin in [keyword] + call.arg(keyword.name).origins)
  setup_requirements: >-
    [requirement(text_value(string), string) for file in packaging_files("setup.py") if known(file.root)
     for string in file.find('((string) @string (#match? @string "torch"))') if text_value(string).matches(r"^\s*torch\s*[<>=~;]|^torch$")
     if not any(feeds(call, ["extras_require", "description", "long_description"], string)
                and not feeds(call, ["install_requires"], string) for call in setup_calls if call.file == file)]
  setup_cfg_requirements: >-
    [requirement(line.text, line) for file in packaging_files("setup.cfg") if known(file.text)
     for section in file.search(r"^install_requires\s*=(.*(?:\n[ \t]+.*)*)")
     for line in file.search(r"(?<![\w-])torch\b.*") if section.contains(line)]

  requirement_files: >-
    [file for file in packaging_files(["*requirements*.txt", "*requirements*.in", "**/requirements/*.txt"])
     if not file.relative.matches(tables.side_requirements) and known(requirements(file))]
  for_development(file): file.relative.matches(tables.development_requirements)
  running_requirements: >-
    project_requirements
    + [found for project in pyprojects for found in poetry_requirements(project.get("tool", "poetry", "dependencies"))]
    + [found for file in metadata_files if known(requirements(file)) for found in requirements(file)]
    + [found for file in requirement_files if not for_development(file) for found in requirements(file)]
    + setup_requirements + setup_cfg_requirements
  development_requirements: >-
    [found for file in requirement_files if for_development(file) for found in requirements(file)]
    + [found for project in pyprojects
       for found in listed_in(project.get("dependency-groups", "dev"))
                    + poetry_requirements(project.get("tool", "poetry", "group", "dev", "dependencies"))
                    + poetry_requirements(project.get("tool", "poetry", "dev-dependencies"))]

  holds(found, platform): known(found.holds_on(platform)) and found.holds_on(platform)
  torch_requirements:
    let:
      written: '[found for found in running_requirements + development_requirements if found.name == "torch"]'
    value: unique([found for platform in tables.platforms for found in written if holds(found, platform)], by="place")
