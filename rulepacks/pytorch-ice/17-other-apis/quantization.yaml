rationale: Quantized models need kernels that make and use quantized tensors.
rows:
  - id: "17.1"
    order: 171
    priority: 2
    path: both
    title: "Quantized tensors have kernels"
    fix: "Register `quantize_per_tensor`, and kernels on the quantized dispatch key."
let:
  # The `quantized` namespace holds the operators on such tensors.
  found: >-
    first(k.at for k in backend_kernels if k.kind == "native" and k.name != "*"
          and (k.key.startswith("Quantized") or k.name.startswith(["quantize_per_tensor", "quantize_per_channel"])))
    or first(call for call in library_blocks if len(call.args) > 1 and call.block.calls("impl")
             and key_in(call.args[1]).matches(f"Quantized({dispatch_key}|(?!CPU|CUDA|Meta))"))
    or first(each.at for each in python_on([dispatch_key, "Quantized" + dispatch_key]) if "quantize_per_" in each.written_at.text)
    or first(call for b in device_blocks for call in b.block.calls("impl") if "quantize_per_" in (first(call.strings) or ""))
  mention: >-
    none if dump else first(line for file in operator_files for line in file.search(r"^[^#\n]*\bquantize_per_(?:tensor|channel)\b"))
  lacking: runtime_lacks("kernels on a quantized dispatch key, and for `quantize_per_tensor` or `quantize_per_channel`")
points: >-
  earns(2, found, f"Quantization kernels are registered at {found.place}") if found
  else unless_traced(lacking, mention) if mention or dump else unless_unexplained(lacking, absent_source + unread_generator)
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: an operator list
    sample: bare
    files:
      codegen/ops.yaml: |
        supported:
          - quantize_per_tensor
    points: 2
  - name: a comment in an operator list
    sample: bare
    files:
      codegen/ops.yaml: |
        supported:
          # - quantize_per_tensor
          - abs
    points: 0
  - name: a fragment that a block includes
    sample: bare
    files:
      csrc/ops.cpp: |
        TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
          #include "ops.inc"
        }
      csrc/ops.inc: m.impl("quantize_per_channel", toy_quantize);
    points: 2
