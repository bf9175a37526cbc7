# Which of a backend's C++ is compiled against a release of PyTorch, on Linux with no other accelerator.
tables:
  build_scripts: [CMakeLists.txt, "*.cmake", "*.in", setup.py, setup.cfg, pyproject.toml, "*build*.py", "*.sh", BUILD, "*.bazel",
    "*.bzl", .bazelrc, Makefile, "*.mk", meson.build, "*.gn"]
  # Each row is a regular expression for a macro's name, and its value. See `cpp_build`.
  platform_macros:
    - ['__linux__|__unix__|__GNUC__|__has_include', 1]
    - ['_WIN32|_WIN64|WIN32|_MSC_VER|__APPLE__|__ANDROID__|C10_(ANDROID|IOS|MOBILE)|FBCODE_CAFFE2|FB_XPLAT_BUILD', null]
    - ['USE_(CUDA|CUDNN|ROCM|XPU|MPS|NCCL|VULKAN|C10D_(NCCL|XCCL|UCC|MPI))|__CUDACC__|__HIP(CC|_PLATFORM_\w+)__', null]
    - ['AT_(CUDNN|ROCM)_ENABLED', null]
  # The compiler or PyTorch's CMake files may set these, though the backend never does.
  outside_options: '__\w+|NDEBUG|AT_PER_OPERATOR_HEADERS|USE_(DISTRIBUTED|C10D_GLOO|RPC|TENSORPIPE|KINETO|NUMPY)'
  # An open macro with such a name may tell releases apart.
  release_switch: '(?i)(torch|(^|_)pt_?)\w*?(ver|major|minor|new|old|legacy|nightly)|(torch|(^|_)pt)_?(v|ge|gt|le|lt)?_?\d|^HA(S|VE)_'
  # A folder such as `2.1`, `v2r1` or `torch_2_1`, or a file such as `ops_pt2_1.cpp`.
  release_in_path: '(?i)(?:(?:^|/)v?(?=[12][._r]\d+(?:[._]\w+)?/)|(?:^|[/_-])(?:pt|(?:py)?torch)[_-]?v?)([12][._r]\d\d?)(?!\d)'

define:
  build_scripts: codebase(target.files(tables.build_scripts, ["product", "template", "ci"]))
  packed_version(numbers): numbers[0] * 2 ** 56 + numbers[1] * 2 ** 48
  build_of(code, surface):
    let:
      numbers: (version(surface.version or last(tables.releases)) + [0])[:3]
      spelled: '".".join([str(each) for each in numbers])'
      fixed: >-
        [["TORCH_VERSION_MAJOR", numbers[0]], ["TORCH_VERSION_MINOR", numbers[1]], ["TORCH_VERSION_PATCH", numbers[2]],
         ["TORCH_VERSION", spelled], ["TORCH_(ABI|FEATURE)_VERSION", packed_version(numbers)]]
        + [[f"TORCH_VERSION_{release.replace('.', '_')}_0", packed_version(version(release))] for release in tables.releases]
      # What a backend's build passes under a name of its own, such as `CHIP_TORCH_VERSION`.
      assumed: >-
        [[r"(\w*TORCH|(\w+_)?PT)_(VER(SION)?_)?MAJOR(_VERSION)?", numbers[0]],
         [r"(\w*TORCH|(\w+_)?PT)_(VER(SION)?_)?MINOR(_VERSION)?", numbers[1]],
         [r"(\w*TORCH|(\w+_)?PT)_VER(SION)?(_(NUM|NUMBER|CODE|INT))?", spelled], [tables.outside_options, "?"]]
    value: cpp_build(code, surface, fixed + tables.platform_macros, assumed, build_scripts)

  may_tell_releases_apart(macro): >-
    macro.matches(tables.release_switch)
    or any(file.text.matches(r"(?i:torch\w*[._]+version).*\n?(.*\n){0,4}.*" + macro + r"\b")
           for language in [none, "python"] for file in build_scripts.containing(macro, language))
  # Code under one of the backend's own options counts, since some build compiles it.
  is_kept(build, place):
    let:
      switch: first(macro for macro in build.open_macros(place) if may_tell_releases_apart(macro))
    value: >-
      build.compiles(place) if known(build.compiles(place))
      else unknown(f"{place.place} is under `{switch}`, which may depend on the release of PyTorch") if switch
      else true

  is_for_release(file, release): >-
    all(version(named.lower().replace("_", ".").replace("r", ".")) == version(release)[:2]
        for named in file.relative.find_all(tables.release_in_path))
  is_built(place, code, surface): >-
    is_for_release(place.file, surface.version or last(tables.releases)) and is_kept(build_of(code, surface), place)
