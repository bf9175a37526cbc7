id: missing-operator
title: Every kernel is for an operator that exists
rationale: The dispatcher accepts a kernel for any name, and never calls one whose operator is gone. torchgen refuses it.
examined: "{plural(registered_operators, 'kernel')} examined"
checks:
  - id: registered
    each: kernel in missing_operators
    at: kernel.at
    one_for: kernel.entry.name
    evidence: "{operator_is_gone(kernel.entry)}"
    fix: Register the kernel for an overload that exists, or only for the releases that have this one.
  - id: compiled
    where: >-
      has_compiled_core and unknown(f"{first(binaries).relative} is compiled, and its C++ is not here. Check the source tree.")
    evidence: The kernels cannot be read
tests:
  - name: an overload that was removed
    set: {pytorch_version: "2.13"}
    files: &named_overload
      kernels.cpp: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
          m.impl("softmax.int", softmax);
          m.impl("softmax.Dimname", softmax_by_name);
        }
    status: FAIL
    says: "`aten::softmax.Dimname`, so this kernel is never called. The last release that had it is 2.12. Its overloads are `softmax.int`"
  - name: the last release that has it
    set: {pytorch_version: "2.12"}
    files: *named_overload
  - name: an overload that never was, through a macro
    files:
      kernels.cpp: |
        #define KERNEL(name) m.impl("aten::" #name ".out", name##_out)
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
          KERNEL(add);
          KERNEL(bitwise_and);  // expect: fail
        }
    says: No release from 2.1 has it
  - name: an operator that is newer than the release
    set: {pytorch_version: "2.4"}
    files:
      kernels.py: |
        import torch
        aten = torch.library.Library("aten", "IMPL")
        aten.impl("relu", print, "PrivateUse1")
        aten.impl("_safe_softmax", print, "PrivateUse1")  # expect: fail
    says: It first appears in 2.5
  - name: a list for torchgen, with an operator of the backend's own
    files:
      toy_functions.yaml: |
        cpp_namespace: toy
        supported:
          - abs
          - align_to  # expect: fail
          - swizzle
        custom:
          - func: swizzle(Tensor self) -> Tensor
  - name: a list that mixes PyTorch's operators with the backend's
    files:
      toy_functions.yaml: |
        - func: abs
        - func: max.names_dim  # expect: fail
        - func: swizzle
  - name: operators that C++ defines, in PyTorch or in the backend, and another namespace
    files:
      kernels.cpp: |
        TORCH_LIBRARY_FRAGMENT(aten, m) { m.def("swizzle(Tensor self) -> Tensor"); }
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
          m.impl("swizzle", swizzle);
          m.impl("quantized_lstm.input", lstm);
        }
        TORCH_LIBRARY_IMPL(toy, PrivateUse1, m) { m.impl("twirl", twirl); }
  - name: a schema in a comment defines nothing
    files:
      kernels.cpp: |
        // {"schema": "aten::_cat(Tensor[] tensors, int dim=0) -> Tensor"}
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("_cat", cat); }  // expect: fail
  - name: each branch of a version test in C++
    files:
      kernels.cpp: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
        #if TORCH_VERSION_MINOR < 13
          m.impl("align_to", align_to);
        #else
          m.impl("align_as", align_as);  // expect: fail
        #endif
        }
  - name: guards in Python, around a call, a decorator and a function's only caller
    files:
      kernels.py: |
        import torch
        aten = torch.library.Library("aten", "IMPL")
        def register_old():
            aten.impl("max.names_dim", print, "PrivateUse1")
        if torch.__version__ < "2.13":
            register_old()
            @torch.library.impl("aten::refine_names", "PrivateUse1")
            def refine_names(tensor, names): ...
        else:
            aten.impl("align_as", print, "PrivateUse1")  # expect: fail
        if hasattr(torch.ops.aten, "align_to"):
            aten.impl("align_to", print, "PrivateUse1")
  - name: the part of an included list that its includer switches on
    files:
      kernels.cpp: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
        #define TOY_KERNELS
        #include "kernels.inc"
        #undef TOY_KERNELS
        }
      kernels.inc: |
        #ifdef TOY_KERNELS
        m.impl("align_to", align_to);  // expect: fail
        #endif
  - name: an operator that a patch adds
    files:
      kernels.cpp: 'TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("swizzle", swizzle); }'
      patches/operators.patch: "+- func: swizzle(Tensor self) -> Tensor"
  - name: a Python shell around a compiled core, as in a wheel
    files: {torch_toy/__init__.py: import torch, torch_toy/_C.so: compiled}
    status: UNKNOWN
  - name: a source tree that has been built in place
    files:
      torch_toy/__init__.py: import torch
      torch_toy/_C.so: compiled
      csrc/kernels.cpp: 'TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("abs", abs); }'
