rationale: A catch-all on the backend's own key sends every operator that has no kernel to the CPU.
rows:
  - id: 8.4.3
    order: 97
    priority: 2
    path: both
    title: CPU fallback for all other operators
    fix: In `TORCH_LIBRARY_IMPL(_, <Key>, m)`, give `m.fallback` a function that calls `at::native::cpu_fallback`.
let:
  catch_all: first(catch_alls_on(dispatch_key))
points: >-
  earns(2, cpu_catch_all, f"Registered on `{dispatch_key}` at {cpu_catch_all.place}") if cpu_catch_all
  else may_earn_more(0, catch_all.at, f"The catch-all at {catch_all.at.place} was not seen to reach the CPU") if catch_all.kind == "native"
  else earns(0, catch_all.at, f"The fallback at {catch_all.at.place} only " + ("throws" if catch_all.kind == "throws" else "falls through")) if catch_all
  else unless_unexplained(absent(f"a `fallback` on `{dispatch_key}`, in C++ or Python"), possible_catch_alls)
tests:
  - name: each kind on its own key
    sample: [bare, cpp_fallbacks]
    points: 2
  - name: the same from Python
    sample: [bare, python_fallbacks]
    points: 2
  - name: an autocast fallthrough, a fallback that throws and a comment earn nothing
    sample: [bare, fallback_decoys]
    points: 0
  - name: a fallthrough in a template is not a CPU fallback
    sample: [bare, fallthrough_template]
    points: 0
  - name: a generator that writes the fallback into kernels
    sample: bare
    files:
      codegen/emit.py: |
        def retry(op):
            return f"return at::native::call_fallback_fn<&on_host, ATEN_OP({op})>::call(self);"
    points: 0
  - name: a fallback that is switched off, and an operator with the word in its name
    sample: bare
    files:
      codegen/ops.yaml: |
        - func: addmm
          cpu_fallback: false
      csrc/ops.cpp: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("_grid_sampler_2d_cpu_fallback", toy_sample); }
    points: 0
