id: missing-header
title: Every header of PyTorch's that the backend includes exists
severity: fail
examined: "{plural(pytorch_includes, 'header')} examined"
each: header in missing_headers for place in header.places
one_for: header.name
evidence: "{name_is_gone(header.entry)}"
fix: Include what took its place, or guard the line with `__has_include` or a test of `TORCH_VERSION_MINOR`.
tests:
  - name: a header that was removed
    set: &release {pytorch_version: "2.13"}
    files: &removed
      ops.cpp: |
        #include <ATen/ATen.h>
        #include <ATen/NamedTensorUtils.h>
        // #include <c10/util/variant.h>
    status: FAIL
    says: no `ATen/NamedTensorUtils.h`. The last release that had it is 2.12
  - {name: the last release that has it, set: {pytorch_version: "2.12"}, files: *removed}
  - name: a path that needs another include folder
    files: {ops.cpp: "#include <c10d/Utils.hpp>"}
    status: FAIL
    says: It has `torch/csrc/distributed/c10d/Utils.hpp`
  - name: a build that adds that folder
    files:
      ops.cpp: "#include <c10d/Utils.hpp>"
      CMakeLists.txt: include_directories(${TORCH_ROOT}/include/torch/csrc/distributed)
  - name: each branch of a version test
    set: *release
    files:
      ops.cpp: |
        #if TORCH_VERSION_MAJOR == 2 && TORCH_VERSION_MINOR < 2
        #include <c10/util/variant.h>
        #elif TORCH_VERSION_MINOR < 14
        #include <ATen/NamedTensorUtils.h>  // expect: fail
        #else
        #include <ATen/TensorNames.h>
        #endif
  - name: conditions that leave it out
    set: *release
    files:
      CMakeLists.txt: add_compile_definitions(TOY_TORCH_VERSION=${packed})
      compat.h: |
        #define AT_LEAST(major, minor) (TORCH_VERSION_MAJOR * 100 + TORCH_VERSION_MINOR >= major * 100 + minor)
        #if !AT_LEAST(2, 13)
        #define TOY_NAMES 1
        #endif
      ops.cpp: |
        #if __has_include(<ATen/TensorNames.h>) || TOY_TORCH_VERSION < 20200 || TOY_NAMES || defined(_WIN32) || defined(NEVER_SET)
        #include <ATen/TensorNames.h>
        #endif
  - name: an option of the backend's build
    files:
      CMakeLists.txt: add_definitions(-DTOY_NAMES)
      ops.cpp: &under_option |
        #ifdef TOY_NAMES
        #include <ATen/TensorNames.h>
        #endif
    status: FAIL
  - name: an option that the build sets by the release
    files:
      CMakeLists.txt: |
        if(Torch_VERSION VERSION_LESS 2.13)
          add_definitions(-DTOY_NAMES)
        endif()
      ops.cpp: *under_option
    status: UNKNOWN
  - name: an option around a header of later releases
    set: {pytorch_version: "2.5"}
    files:
      CMakeLists.txt: add_definitions(-DTOY_HOOKS)
      ops.cpp: "#ifdef TOY_HOOKS\n#include <ATen/detail/HPUHooksInterface.h>\n#endif"
    status: UNKNOWN
  - name: headers that the backend supplies, generates or patches in, and those of other builds
    files:
      ops.cpp: |
        #include <ATen/TensorNames.h>
        #include <ATen/ToyConfig.h>
        #include <ATen/ops/swizzle_native.h>
        #include <c10/toy/Stream.h>
        #include <c10/util/variant.h>
        #include <ATen/cuda/Gone.h>
      compat/ATen/TensorNames.h: ""
      generate.py: |
        import torchgen
        open("ToyConfig.h", "w")
      patches/variant.patch: "--- /dev/null\n+++ b/c10/util/variant.h"
  - name: a patch that only changes the header
    files:
      ops.cpp: "#include <c10/util/variant.h>  // expect: fail"
      patches/variant.patch: "--- a/c10/util/variant.h\n+++ b/c10/util/variant.h"
  - name: folders for other releases, and tests
    set: *release
    files:
      compat/v2r1/ops.cpp: "#include <ATen/TensorNames.h>"
      compat/2.12/ops.cpp: "#include <ATen/TensorNames.h>"
      compat/2.13/ops.cpp: "#include <ATen/TensorNames.h>  // expect: fail"
      tests/ops.cpp: "#include <ATen/TensorNames.h>"
  - name: a template, and a generator's text
    files:
      ops.cpp.in: "#include <ATen/TensorNames.h>  // expect: fail"
      generate.py: |
        #include <ATen/core/NamedTensor.h>
        HEAD = """
        #include <c10/util/variant.h>  // expect: fail
        """
