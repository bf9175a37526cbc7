# What the target release breaks in a backend's C++. Each item has a `name`, its `entry` in the surface, and its `places`.
tables:
  # What only some builds of PyTorch have.
  optional_headers: '(?i:cuda|cudnn|cublas|nccl|xccl|rocm|miopen|vulkan)|(^|[/_])(hip|xpu|mps|metal|win(32|dows)?)[/_.-]|HIP|XPU|MPS|UCC|MPI|^TH[CH]/|\.cuh$'
  optional_classes: '::(cuda|hip|xpu|mps)::|NCCL|UCC|MPI'
  # What a generator built on torchgen writes for a dispatch key of the backend's own.
  generated_headers: '^ATen/ops/|Functions(_inl)?\.h$|/generated/'
  # Other macros of PyTorch's headers have names that any library may use.
  checked_cpp_names: '^(C10D?|AT|ATEN|TORCH|TH[A-Z]*|THP\w+|CAFFE2?|AOTI?|KERNEL|REGISTER)_|^_?[rR]egister[A-Z_]|^[a-z_]+_register(_|$)'
  # Deprecations that a macro writes, or that only compiled code announces.
  unmarked_deprecations:
    - {names: '^REGISTER_GENERATOR_PRIVATEUSE1$', since: "2.7", advice: "Override `getNewGenerator` of `at::PrivateUse1HooksInterface` instead."}
    - {names: '^is_(cpu|xpu|xla|hpu|ipu|privateuseone)_enabled$', since: "2.4", advice: "Use `at::autocast::is_autocast_enabled(device_type)` instead."}
    - {names: '^set_(cpu|xpu|xla|hpu|ipu|privateuseone)_enabled$', since: "2.4", advice: "Use `at::autocast::set_autocast_enabled(device_type, enabled)` instead."}
    - {names: '^get_autocast_(cpu|xpu|xla|hpu|ipu|privateuseone)_dtype$', since: "2.4", advice: "Use `at::autocast::get_autocast_dtype(device_type)` instead."}
    - {names: '^set_autocast_(cpu|xpu|xla|hpu|ipu|privateuseone)_dtype$', since: "2.4", advice: "Use `at::autocast::set_autocast_dtype(device_type, dtype)` instead."}

define:
  # An option around what only later releases have is likely there to leave it out.
  built_places(places, entry): >-
    [place for place in places if is_built(place, source, pytorch)
     and (not is_yet_to_come(entry) or build_of(source, pytorch).compiles(place))]
  is_yet_to_come(entry): entry.releases and version(first(entry.releases)) > version(target_release)[:2]
  name_is_gone(entry):
    let:
      nearest: '[each for each in entry.elsewhere if each.endswith("/" + entry.name)] or entry.elsewhere'
    value: >-
      f"PyTorch {target_release} has no `{entry.name}`. {release_history(entry)}" + (f" It has {listed(nearest, 3)}." if nearest else "")

  patches_hold(word, pattern): any(file.text.matches(pattern) for file in patches.containing(word))
  # A copy of PyTorch itself is replaced by the release.
  supplied_files(glob): >-
    [file for file in target.files(glob, ["product", "template", "vendored"])
     if not file.relative.matches(r"(^|/)(pytorch|libtorch|site-packages)/") or file.role != "vendored"]

  pytorch_includes: >-
    included_headers(codebase([file for file in source.files if file.language or file.role == "template"]), pytorch)
  missing_headers: >-
    [{"name": header.name, "entry": header.entry, "places": places} for header in pytorch_includes
     if not header.name.matches(tables.optional_headers) and not is_in_release(header) and not is_supplied(header)
     for places in [built_places(header.places, header.entry)] if places]
  # A checkout lacks what its build generates. Such a header is taken to stay, if the newest release has it.
  is_in_release(header): >-
    header.entry.exists if known(header.entry.exists) else last(tables.releases) in header.entry.releases or header.entry.exists
  is_supplied(header):
    let:
      file_name: last(header.name.split("/"))
      longer_paths: '[path for path in header.entry.elsewhere if path.endswith("/" + header.name)]'
    value: >-
      any(f"/{header.name}" in f"/{file.relative}" and is_for_release(file, target_release)
          for file in supplied_files([file_name, file_name + ".*"]))
      or patches_hold(header.name, r"--- /dev/null.*\n\+\+\+ \S*" + header.name)
      or any(is_include_folder(path.removesuffix("/" + header.name)) for path in longer_paths)
      or not header.entry.releases and not longer_paths and is_made_by_backend(header, file_name)
  is_include_folder(folder): >-
    any(file.text.matches(r"(?m)^[^#\n]*" + folder + r"/?([\s\"');,]|$)")
        for language in [none, "python"] for file in build_scripts.containing(folder, language))
  # For a header that no release has had. A folder such as `c10/chip/` is the backend's addition.
  is_made_by_backend(header, file_name): >-
    not header.is_in_known_folder and len(header.name.split("/")) > 2
    or any(true for file in patches.containing(header.name))
    or header.name.matches(tables.generated_headers) and any(true for file in source.containing("torchgen", "python"))
    or any(file.text.matches(r"(?m)^(?!.*#\s*include).*\b" + file_name)
           for files in [source.containing(file_name, "python"), build_scripts.containing(file_name)] for file in files)

  # A name in lower case with no qualifier may be a variable.
  missing_cpp_names: >-
    [{"name": first(places).entry.name, "entry": first(places).entry, "places": places}
     for used in used_cpp_names(source, pytorch, tables.checked_cpp_names)
     if may_be_gone(used.name) and not used.is_own and not is_given_by_others(used.name)
     for places in [built_places(used.qualified_uses if used.name.matches("^[a-z]") else used.uses, pytorch.cpp_name(used.name))]
     if places]
  may_be_gone(name):
    let:
      entry: pytorch.cpp_name(name)
      header: stored_surface(tables.pytorch_layout, last(entry.releases)).cpp_name(name).header
    value: not entry.exists and not header.matches(tables.optional_headers) and not is_made_by_pytorch_build(header)
  is_made_by_pytorch_build(header): not known(pytorch.header(header).exists)
  vendored_headers: codebase([file for file in supplied_files(["*.h", "*.hpp"]) if file.role == "vendored"])
  is_given_by_others(name): >-
    patches_hold(name, r"(?m)^\+\s*(#\s*define\s+" + name + r"\b|\w[\w:<>*& ]* " + name + r"\()")
    or any(file.text.matches(r"(define\s+|-D)" + name + r"\b")
           for files in [build_scripts.containing(name), source.containing(name, "python"), vendored_headers.containing(name, "cpp")]
           for file in files)

  # These have an `advice` too. A short name counts only with a qualifier. A doubtful place is not worth a warning.
  deprecated_cpp: >-
    [each for each in deprecated_headers + marked_deprecations + unmarked_deprecations if each.places]
  surely_built(places): '[place for place in places for built in [is_built(place, source, pytorch)] if known(built) and built]'
  uses_of_library(used): used.uses if len(used.name) > 14 and not used.is_own else used.qualified_uses
  deprecated_headers: >-
    [{"name": header.name, "entry": header.entry, "advice": header.entry.deprecation, "places": surely_built(header.places)}
     for header in pytorch_includes if header.entry.deprecation]
  marked_deprecations: >-
    [{"name": first(uses).entry.name, "entry": first(uses).entry, "advice": first(uses).entry.deprecation, "places": surely_built(uses)}
     for used in marked_cpp_names(source, pytorch) for uses in [[use for use in uses_of_library(used) if use.entry.deprecation]] if uses]
  unmarked_deprecations: >-
    [{"name": used.name, "entry": pytorch.cpp_name(used.name), "advice": row.advice, "places": surely_built(uses_of_library(used))}
     for row in tables.unmarked_deprecations if version(target_release) >= version(row.since)
     for used in used_cpp_names(source, pytorch, row.names)
     if not pytorch.cpp_name(used.name).deprecation and not any(each.name == used.name for each in missing_cpp_names)]

  pytorch_heirs: >-
    [heir for heir in cpp_heirs(source, pytorch)
     if not any(base.matches(tables.optional_classes) for base in heir.library_bases)]
  is_patched(name): >-
    any(known(found) and found for found in [patches_hold(name, r"\bvirtual\b[^;{}]*\b" + name + r"\s*\(")]) if name.matches(r"^\w+$")
    else false
  broken_overrides: '[method for heir in pytorch_heirs for method in stale_overrides(heir) if not is_patched(method.name)]'
  lacking_virtuals: >-
    [{"heir": heir, "virtual": virtual} for heir in pytorch_heirs for virtual in unimplemented_virtuals(heir, source)
     if not is_patched(virtual.name)]
  override_is_stale(method):
    let:
      wanted: first(method.namesakes)
    value: >-
      f"`{method.heir.name}::{method.signature}` overrides nothing in PyTorch {target_release}: "
      + (f"`{wanted.owner}` declares `{wanted.signature}`." if wanted
         else f"`{first(method.heir.library_bases)}` has no virtual `{method.name}`.")
  virtual_is_lacking(heir, virtual): >-
    f"`{heir.name}` lacks `{virtual.signature}`, which is pure virtual in `{virtual.owner}` of PyTorch {target_release}."
