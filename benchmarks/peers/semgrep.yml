# Ten checks of a Triton kernel, as near to the spyre pack's as patterns come. speed.py times them.
rules:
  - id: block-pointer
    message: Use a tensor descriptor, not a block pointer.
    pattern: tl.make_block_ptr(...)
    languages: [python]
    severity: WARNING
  - id: advanced-pointer
    message: Give a descriptor its offsets, and advance nothing.
    pattern: tl.advance(...)
    languages: [python]
    severity: WARNING
  - id: autotuning
    message: Choose one configuration.
    pattern: triton.autotune(...)
    languages: [python]
    severity: WARNING
  - id: compiler-hint
    message: This hint is for a GPU's compiler.
    pattern: tl.assume(...)
    languages: [python]
    severity: WARNING
  - id: pointer-load
    message: Load through a descriptor.
    pattern: tl.load(...)
    languages: [python]
    severity: WARNING
  - id: atomic-sum
    message: The device has no atomics.
    pattern: tl.atomic_add(...)
    languages: [python]
    severity: WARNING
  - id: block-pointer-keyword
    message: A descriptor checks its own bounds.
    pattern: $CALLEE(..., boundary_check=$AXES, ...)
    languages: [python]
    severity: WARNING
  - id: narrow-block
    message: The last axis of this block holds one item.
    pattern: $CALLEE(..., block_shape=[..., 1], ...)
    languages: [python]
    severity: WARNING
  - id: dropped-tail
    message: Floor division drops the last, partial block.
    pattern: range(..., $SIZE // $BLOCK, ...)
    languages: [python]
    severity: WARNING
  - id: undistributed-work
    message: The kernel never asks how many programs share its work.
    patterns:
      - pattern: |
          @triton.jit
          def $KERNEL(...):
              ...
      - pattern-not: |
          @triton.jit
          def $KERNEL(...):
              ...
              tl.num_programs(...)
              ...
    languages: [python]
    severity: WARNING
