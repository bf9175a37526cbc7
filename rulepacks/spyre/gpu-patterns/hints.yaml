id: no-gpu-hints
title: No autotuning and no hints for a GPU compiler
rationale: Spyre kernels are compiled ahead of time for one configuration, by a compiler that has no use for these.
data:
  removed:
    triton.autotune: tunes for a GPU at run time
    triton.Config: is a configuration for the GPU autotuner
    triton.language.assume: is a hint to the GPU compiler
    triton.language.multiple_of: is an alignment hint to the GPU compiler
    triton.language.max_contiguous: is a contiguity hint to the GPU compiler
query: "[(call) @use (decorator [(attribute) (identifier)] @use)]"
where: use.resolved in this.data.removed
evidence: "`{use.resolved.replace('triton.language', 'tl')}` {this.data.removed[use.resolved]}."
fix: Remove it, and fix the block sizes at the launch.
examined: "{sites} calls and decorators examined"
