# Which files are evidence. Tests, docs, typing stubs, vendored code and unbuilt files never count for a source row.
# `roles` in pack.yaml goes by names alone; this corrects it where a name misleads.
tables:
  # Words that only a backend's own code has reason to hold.
  registrations: [rename_privateuse1_backend, register_privateuse1_backend, C10_REGISTER_GUARD_IMPL, REGISTER_ALLOCATOR,
    RegisterPrivateUse1HooksInterface, "TORCH_LIBRARY_IMPL(aten", "TORCH_LIBRARY_IMPL(_", 'Library("aten"', 'Library("_"']

define:
  source: codebase([file for file in own_files if file not in unbuilt_files] + unread_registrations)
  tests: >-
    codebase([file for file in target.files(role="test") if role_at_home(file) == "test"] if home else target.files(role="test"))

  own_files: >-
    ([file for file in target.files(role=["product", "template"]) if not file.relative.startswith(licensed_folders)]
     if licensed_folders else target.files(role=["product", "template"]))
    + [file for file in (target.files(role=["test", "docs", "ci"]) if home else []) if role_at_home(file) in ["product", "template"]]
  unbuilt_files: left_out_of_build(own_files)

  folder_of(file): file.relative[:len(file.relative) - len(file.name)]
  registers(files): >-
    [file for code in [codebase(files)] for language in ["python", "cpp"] for file in code.containing(tables.registrations, language)]

  # A `vendor` or `external` folder is someone else's if it brings a licence. Inside the product it is otherwise the backend's own.
  licensed_folders: >-
    [folder_of(file) for file in target.files(["LICENSE*", "LICENCE*", "COPYING*"])
     if "vendor" in file.relative.split("/") or "external" in file.relative.split("/")]

  # When the product shows no backend, the backend may be a package with a name like `test_chip`, or a project of its own
  # under `test/` or `examples/`. Roles then count from its folder.
  packages_filed_away: registers(target.files("__init__.py", ["test", "docs", "ci"]))
  home_of(package): >-
    last([folder_of(file) for file in target.files(["setup.py", "pyproject.toml"], ["test", "docs", "ci"])
          if package.relative.startswith(folder_of(file))])
    or (folder_of(package) if package.relative.matches(r"^(src/|python/)?(?!tests?/)[^/]+/__init__\.py$") else none)
  home: >-
    first(home_of(package) for package in packages_filed_away)
    if packages_filed_away and not registers(target.files(role="product")) else none
  role_at_home(file): target.role_of(file.relative[len(home):]) if file.relative.startswith(home) else file.role

  # Files that only a folder's name keeps out of the product. They earn nothing, but a 0 that they could raise is unverified.
  doubtful_files: >-
    [file for file in target.files(["testing/", "/vendor/", "/external/"], ["test", "vendored"])
     if file.language and not file.relative.startswith(licensed_folders) and not is_pytorch_tree
     if target.role_of("/".join([part for part in file.relative.split("/") if part not in ["testing", "vendor", "external"]])) == "product"]
  unread_registrations: >-
    [file for file in registers(doubtful_files)
     if unknown(f"{file.relative} registers with PyTorch, but is taken for {file.role} code because of its folder's name")]

  # A vendor may patch PyTorch before it builds.
  patches: codebase(target.files(["*.patch", "*.diff"]))
