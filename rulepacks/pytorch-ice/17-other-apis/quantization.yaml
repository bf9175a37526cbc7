rationale: Quantized models need kernels that make and use quantized tensors.
rows:
  - id: "17.1"
    order: 171
    priority: 2
    path: both
    title: "Quantized tensors have kernels"
    fix: "Register `quantize_per_tensor`, and kernels on the quantized dispatch key."
let:
  found: >-
    first(call for call in library_blocks if len(call.args) > 1 and key_in(call.args[1]).matches("Quantized(?!CPU|CUDA|Meta)")
          and call.block.calls("impl"))
    or first(cpp_mentions(source, "quantize_per_", "impl\\(\\s*(\\w+\\()?\"(\\w+::)?quantize_per_(tensor|channel)"))
    or first(k.at for k in cpp_kernels if k.kind == "native" and k.name.matches("^(aten::)?quantize_per_(tensor|channel)"))
    or first(line for language in [none, "yaml"] for file in source.containing("quantize_per_", language)
             if file.name.endswith([".yaml", ".yml"])
             for line in file.search("^[ -]*(?:(?:func|schema): *\"?)?((?:\\w+::)?quantize_per_(?:tensor|channel))\\b"))
    or first(call for file in source.containing("quantize_per_", "python")
             if file.text.matches("impl\\([^)]*quantize_per_")
             for call in calls(file) if call.name == "impl" and call.text.matches("^[^)]*quantize_per_"))
points: >-
  earns(2, found, f"Quantization kernels are registered at {found.place}") if found
  else runtime_lacks("kernels on a quantized dispatch key, and for `quantize_per_tensor` or `quantize_per_channel`")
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
