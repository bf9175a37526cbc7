rationale: >-
  An operator runs on the device if the backend registers a kernel for it, for a form that PyTorch builds it on, or for
  everything that PyTorch decomposes it into. One that only reaches the CPU fallback works, slowly.
fix: Register a kernel on the backend's dispatch key for each operator that the note lists.
rows:
  - {id: 8.1.1, order: 65, priority: 1, path: both, title: "Allocating an empty tensor: `empty.memory_format`",
    ops: [empty.memory_format]}
  - {id: 8.1.2, order: 66, priority: 1, path: both, title: "Copying between devices: `_copy_from`, `_copy_from_and_resize`",
    ops: [_copy_from, _copy_from_and_resize]}
  - {id: 8.1.3, order: 67, priority: 1, path: both, title: "Reading a scalar: `_local_scalar_dense`",
    ops: [_local_scalar_dense]}
  - {id: 8.1.4, order: 68, priority: 1, path: both, title: "Tensor factories",
    ops: [zeros, ones, randn, full, arange, linspace]}
  - {id: 8.2.elementwise-unary, order: 69, priority: 1, path: both, title: "Elementwise, one input",
    ops: [abs, neg, exp, log, sqrt, sin, cos, tanh, sigmoid, relu, gelu, silu]}
  - {id: 8.2.elementwise-binary, order: 70, priority: 1, path: both, title: "Elementwise, two inputs",
    ops: [add, sub, mul, div, remainder, pow, maximum, minimum]}
  - {id: 8.2.reduction, order: 71, priority: 1, path: both, title: "Reductions",
    ops: [sum, mean, max, min, argmax, argmin, any, all, prod]}
  - {id: 8.2.linear-algebra, order: 72, priority: 1, path: both, title: "Linear algebra",
    ops: [mm, bmm, addmm, matmul, linear, einsum]}
  - {id: 8.2.normalization, order: 73, priority: 1, path: both, title: "Normalization",
    ops: [batch_norm, layer_norm, group_norm, instance_norm]}
  - {id: 8.2.activation, order: 74, priority: 1, path: both, title: "Activations",
    ops: [relu, gelu, silu, sigmoid, softmax, log_softmax]}
  - {id: 8.2.attention, order: 75, priority: 1, path: both, title: "Attention: `scaled_dot_product_attention`",
    ops: [scaled_dot_product_attention]}
  - {id: 8.2.memory-ops, order: 76, priority: 1, path: both, title: "Cloning and filling",
    ops: [clone, copy_, fill_, zero_, empty_like, zeros_like]}
  - {id: 8.2.comparison, order: 77, priority: 2, path: both, title: "Comparisons",
    ops: [eq, ne, lt, gt, le, ge]}
  - {id: 8.2.convolution, order: 78, priority: 2, path: both, title: "Convolutions",
    ops: [conv1d, conv2d, conv3d, conv_transpose2d]}
  - {id: 8.2.pooling, order: 79, priority: 2, path: both, title: "Pooling",
    ops: [max_pool2d, avg_pool2d, adaptive_avg_pool2d]}
  - {id: 8.2.indexing, order: 80, priority: 2, path: both, title: "Indexing",
    ops: [index, index_put, index_select, gather, scatter, masked_fill]}
  - {id: 8.2.shape-ops, order: 81, priority: 2, path: both, title: "Shapes and views",
    ops: [reshape, view, permute, transpose, contiguous, cat, stack, chunk, split, unsqueeze, squeeze, expand,
      repeat]}
  - {id: 8.2.random, order: 82, priority: 2, path: both, title: "Random sampling",
    ops: [uniform_, normal_, bernoulli_, dropout, rand, randn]}
  - {id: 8.2.embedding, order: 83, priority: 2, path: both, title: "Embeddings: `embedding`, `embedding_bag`",
    ops: [embedding, embedding_bag]}
  - {id: 8.2.loss-functions, order: 84, priority: 2, path: both, title: "Loss functions",
    ops: [cross_entropy, mse_loss, nll_loss, binary_cross_entropy_with_logits]}
  - {id: 8.2.sorting, order: 86, priority: 3, path: both, title: "Sorting",
    ops: [sort, topk, argsort]}
let:
  # Only PyTorch's CPU fallback calls `_copy_from_and_resize`, and a tree that keeps CUDA's key has no use for that.
  ops: '[name for name in row.ops if not (name == "_copy_from_and_resize" and is_pytorch_tree and dispatch_key == "CUDA")]'
  # PyTorch's default kernel for `convolution_overrideable` throws, and outranks a catch-all.
  escapes_catch_all: row.id in ["8.1.1", "8.1.2", "8.2.convolution"]
  native: '[name for name in ops if route_to(name, native_operators)]'
  missing: '[name for name in ops if name not in native]'
  refused: first(k for name in missing for k in served if k.kind == "throws" and k.op == own_operator(name))
  on_cpu: >-
    [name for name in missing if route_to(name, reachable_operators)
     or cpu_catch_all and not escapes_catch_all and own_operator(name) not in refused_operators]
  example: first(k for name in native[:1] for op in route_to(name, native_operators)[-1:] for k in native_kernels if k.op == op)
  detour: first(k.at for name in on_cpu for k in served if k.kind == "cpu" and k.op == own_operator(name)) or cpu_catch_all
  tally: >-
    f"{len(native)}/{len(ops)} ops" + (f": no {', '.join(missing)}" if missing else "")
  is_built_on_example: example.op != own_operator(native[0]) and example.op != "copy_"
  about_example: >-
    f". `{example.name.removesuffix('.*')}` is registered at {example.at.place}"
    + (f", and PyTorch builds `{native[0]}` on it" if is_built_on_example else "")
    if example else ""
  about_refusal: >-
    f". The kernel for `{refused.name}` at {refused.at.place} throws for device tensors" if refused else ""
  about_fallback: >-
    f". CPU fallback for {len(on_cpu)}" + (f" at {detour.place}" if detour else "") if on_cpu
    else ". The CPU fallback is never reached: PyTorch's own `convolution_overrideable` throws first"
      if missing and cpu_catch_all and row.id == "8.2.convolution"
    else ""
  about_search: >-
    "" if native or on_cpu or refused
    else f". The dispatcher holds none on `{dispatch_key}`" if dump
    else f". Looked for kernels on `{dispatch_key}` in C++, Python and operator lists"
  note: tally + about_example + about_refusal + about_fallback + about_search
  wanted: unique([op for name in missing for route in routes_of(name) for op in route if op not in native_operators])
  doubts: >-
    [each for each in unexplained_kernels
     if each.names == none or any(op in wanted for name in each.names for op in operators_served(name))]
points: >-
  unless_unexplained(earns(2 if not missing else 1 if native or on_cpu else 0, example.at or refused.at or detour, note), doubts)
tests:
  - name: out forms and decompositions satisfy every name
    sample: bare
    files:
      codegen/kernels.yaml: |
        backend: PrivateUse1
        supported: [empty.memory_format, _copy_from, _copy_from_and_resize, _local_scalar_dense, fill_.Scalar,
          zero_, normal_, uniform_, bernoulli_.float, arange.start_out, linspace.out, abs.out, neg.out, exp.out, log.out,
          sqrt.out, sin.out, cos.out, tanh.out, sigmoid.out, relu, gelu.out, silu.out, add.out, sub.out, mul.out,
          div.out, remainder.Tensor_out, pow.Tensor_Tensor_out, maximum.out, minimum.out, sum.IntList_out, mean.out,
          max, min, argmax.out, argmin.out, any.out, all.out, prod.int_out, mm.out, bmm.out, addmm.out,
          native_batch_norm, native_layer_norm, native_group_norm, _softmax.out, _log_softmax.out, eq.Tensor_out,
          ne.Tensor_out, lt.Tensor_out, gt.Tensor_out, le.Tensor_out, ge.Tensor_out, convolution_overrideable,
          max_pool2d_with_indices.out, avg_pool2d.out, _adaptive_avg_pool2d, index.Tensor_out, _index_put_impl_,
          index_select, gather.out, scatter.src_out, masked_fill_.Scalar, view, as_strided, unfold, cat.out,
          _embedding_bag, mse_loss.out, nll_loss_forward.output, binary_cross_entropy_with_logits, sort.values_stable,
          topk.values]
    points: {"*": 2}
  - name: comments, tests, other keys, modifier lists and unused macros earn nothing
    sample: bare
    files:
      csrc/ops.cpp: |
        // TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("sort", toy_sort); }
        TORCH_LIBRARY_IMPL(aten, CPU, m) { m.impl("empty.memory_format", pinned_empty); }
        TORCH_LIBRARY_IMPL(toy, PrivateUse1, m) { m.impl("gelu", toy_gelu); }
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("view", torch::CppFunction::makeFallthrough()); }
        #define NEVER_USED() TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("mm", toy_mm); }
      tests/ops.cpp: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("topk", toy_topk); }
      codegen/kernels.yaml: |
        supported: []
        symint: [embedding]
        ir_gen: [bmm]
      codegen/upstream.yaml: |
        - func: addmm.out(Tensor self) -> Tensor
          dispatch:
            CPU, CUDA: addmm_out
        - func: conv2d(Tensor input) -> Tensor
    points: {"*": 0}
  - name: blocks, wrapper macros and helpers; a kernel that refuses device tensors
    sample: bare
    files:
      csrc/ops.cpp: |
        at::Scalar toy_item(const at::Tensor& self) {
          TORCH_CHECK(self.is_cpu(), "host only");
          return read(self);
        }
        void add_pools(torch::Library& m) { m.impl("avg_pool2d.out", toy_pool); }
        #define BIND(name, fn) TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl(name, fn); }
        BIND("sort.values_stable", toy_sort)
        BIND("topk.values", toy_topk)
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
          m.impl(TORCH_SELECTIVE_NAME("aten::convolution_overrideable"), TORCH_FN(toy_conv));
          m.impl("_local_scalar_dense", TORCH_FN(toy_item));
          m.impl("mse_loss", torch::CppFunction::makeFromBoxedFunction<&to_cpu_fallback>());
          TOY_KERNEL(eq, toy_eq)
          add_pools(m);
        }
        TORCH_LIBRARY_IMPL(aten, AutogradPrivateUse1, m) {
          m.impl("max_pool2d", toy_max_pool);
          m.impl("adaptive_avg_pool2d", toy_adaptive_pool);
        }
    points: {8.2.sorting: 2, 8.2.convolution: 2, 8.2.pooling: 2, 8.2.comparison: 1, 8.2.loss-functions: 1, "*": 0}
  - name: operators in an absent submodule earn nothing yet, and are unverified
    sample: bare
    verified: false
    files:
      .gitmodules: |
        [submodule "kernels"]
          path = third_party/toy-ops
    points: {"*": 0}
  - name: a catch-all CPU fallback earns 1, but cannot allocate, copy or convolve
    sample: bare
    files:
      csrc/ops.cpp: |
        TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&on_host>()); }
    points: {8.1.1: 0, 8.1.2: 0, 8.2.convolution: 0, "*": 1}
  - name: a missing template, a record keyed by operator, and a body that only falls back
    sample: bare
    files:
      codegen/run.py: |
        INPUTS = ["entries.yaml", "keyed.yaml"]
      codegen/plain.jinja2: ""
      codegen/entries.yaml: |
        - {operator_name: convolution, template_name: plain}
        - {operator_name: addmm, template_name: unwritten}
      codegen/keyed.yaml: |
        _softmax: {kernel: soft}
      codegen/lists.yaml: |
        supported: [sort, topk]
      csrc/ops.cpp: |
        Pair Toy::topk(const Tensor& self) {
          return at::native::call_fallback_fn<&host, ATEN_OP(topk)>::call(self);
        }
    points: {8.2.convolution: 2, 8.2.activation: 1, 8.2.sorting: 1, "*": 0}
  - name: Python registers directly, in a loop and through a decorator
    sample: bare
    files:
      torch_toy/library.py: |
        import torch

        KEY = "PrivateUse1"
        aten = torch.library.Library("aten", "IMPL")
      torch_toy/ops.py: |
        import torch
        from .library import KEY, aten

        aten.impl("convolution_overrideable", conv, KEY)
        aten.impl("mm", host_mm, "CPU")
        for name, function in {"sort": order, "topk": best}.items():
            aten.impl(name, function, "PrivateUse1")

        def kernel(name):
            def bind(function):
                aten.impl(name, function, KEY)
            return bind

        @kernel("_local_scalar_dense")
        def item(tensor):
            return read(tensor)

        @torch.library.impl("aten::avg_pool2d", "privateuseone")
        def pool(tensor):
            return run(tensor)
    points: {8.2.convolution: 2, 8.2.sorting: 2, 8.1.3: 2, 8.2.pooling: 1, "*": 0}
  - name: an absent submodule that holds no operators leaves the rows verified
    sample: bare
    verified: true
    files:
      .gitmodules: |
        [submodule "format"]
          path = third_party/fmt
      csrc/ops.cpp: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("topk", best); }
    points: {8.2.sorting: 1, "*": 0}
  - name: probes outrank the source; a wrong value, a crash or a fallback costs a point
    sample: bare
    verified: true
    probes:
      "*": {value: {seen: [{what: the result, difference: 1.0e-6, precision: float32}]}}
      op.sin: {value: {seen: [{what: the result, difference: 0.01, precision: float32}]}}
      op.topk: {value: {seen: [{fallback: "aten::topk"}]}}
      op.conv3d: {status: crashed, message: the process crashed with SIGSEGV}
      op.scaled_dot_product_attention: {value: {seen: [], error: NotImplementedError}}
    points: {8.2.elementwise-unary: 1, 8.2.sorting: 1, 8.2.convolution: 1, 8.2.attention: 0, "*": 2}
  - name: fragments that a block includes count, and other fragments do not
    sample: bare
    files:
      csrc/ops.cpp: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
          #include "made/order.inc"
          #include <lists/conv.def>
          // #include "made/spare.inc"
          #include "made/not_built_yet.inc"
          #include "twice.inc"
        }
        TORCH_LIBRARY_IMPL(aten, CPU, m) {
          #include "made/spare.inc"
        }
      csrc/made/order.inc: |
        m.impl("sort", toy_sort);
        #include "more.inc"
      csrc/made/more.inc: |
        m.impl("topk", toy_topk);
        #include "order.inc"
      csrc/made/spare.inc: m.impl("avg_pool2d", toy_pool);
      include/lists/conv.def: TOY_KERNEL(convolution_overrideable, toy_conv)
      one/twice.inc: m.impl("eq.Tensor", toy_eq);
      two/twice.inc: m.impl("eq.Tensor", toy_eq);
    points: {8.2.sorting: 2, 8.2.convolution: 2, "*": 0}
  - name: other block macros, and keys behind macros
    sample: bare
    files:
      csrc/keys.h: |
        #define TOY_KEY c10::DispatchKey::PrivateUse1  // For now.
        #define HOST_KEY CPU
        #define LOOP_KEY LOOP_KEY
      csrc/ops.cpp: |
        LATE_LIBRARY_IMPL(aten, TOY_KEY, m) { m.impl("sort", toy_sort); m.impl("topk", toy_topk); }
        STABLE_TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("convolution_overrideable", toy_conv); }
        LATE_LIBRARY_IMPL(aten, HOST_KEY, m) { m.impl("avg_pool2d", host_pool); }
        LATE_LIBRARY_IMPL(aten, LOOP_KEY, m) { m.impl("mse_loss", toy_mse); }
        LOAD_LIBRARY_IMPL(path);
    points: {8.2.sorting: 2, 8.2.convolution: 2, "*": 0}
  - name: a list of schemas, one of which opts out of registration
    sample: bare
    files:
      codegen/run.py: INPUT = "wrapped.yaml"
      codegen/wrapped.yaml: |
        - schema: "aten::sort(Tensor self) -> (Tensor, Tensor)"
        - schema: "topk(Tensor self, int k) -> (Tensor, Tensor)"
        - schema: "addmm(Tensor self, Tensor a, Tensor b) -> Tensor"
          register: false
    points: {8.2.sorting: 2, "*": 0}
  - name: a tree that keeps CUDA's key has the kernels of PyTorch's own list
    files:
      c10/core/DispatchKey.h: ""
      c10/cuda/guard.cpp: C10_REGISTER_GUARD_IMPL(CUDA, ToyGuard);
      aten/native_functions.yaml: |
        - func: sort.values_stable(Tensor self) -> Tensor
          dispatch:
            CPU, CUDA: sort_out
        - func: topk(Tensor self) -> Tensor
          dispatch:
            CompositeExplicitAutograd: topk
        - func: avg_pool2d.out(Tensor self) -> Tensor
          dispatch:
            CPU: pool_out
    points: {8.2.sorting: 2, "*": 0}
  - name: a tree that keeps CUDA's key copies without `_copy_from_and_resize`
    files:
      c10/core/DispatchKey.h: ""
      c10/cuda/guard.cpp: C10_REGISTER_GUARD_IMPL(CUDA, ToyGuard);
      aten/native_functions.yaml: |
        - func: copy_(Tensor self, Tensor src) -> Tensor
          dispatch:
            CompositeExplicitAutograd: copy_
    points: {8.1.2: 2, 8.2.memory-ops: 1, "*": 0}
  - name: dispatch stubs serve a key for which PyTorch has kernels; products need no views
    files:
      csrc/stubs.cpp: |
        C10_REGISTER_GUARD_IMPL(XPU, ToyGuard);
        #define STUB(name) REGISTER_XPU_DISPATCH(name##_stub, &name##_kernel)
        STUB(sort); STUB(topk);
        TORCH_LIBRARY_IMPL(aten, XPU, m) { m.impl("mm", gemm); m.impl("bmm", gemm); m.impl("addmm", gemm); }
    points: {8.2.sorting: 2, 8.2.linear-algebra: 2, "*": 0}
  - name: an early release builds a loss on other operators
    sample: bare
    set: {pytorch_version: "2.1"}
    files: &early_losses
      codegen/kernels.yaml: |
        supported: [cross_entropy_loss, mse_loss, nll_loss, neg, clamp_min, exp, log, add, mul, sub, mean]
    points: {8.2.loss-functions: 2, 8.2.elementwise-unary: 1, 8.2.elementwise-binary: 1, 8.2.reduction: 1, "*": 0}
  - name: a later release does not
    sample: bare
    files: *early_losses
    points: {8.2.loss-functions: 1, 8.2.elementwise-unary: 1, 8.2.elementwise-binary: 1, 8.2.reduction: 1, "*": 0}
