id: same-result
title: The kernel computes what the original does
rationale: >-
  Both kernels are replayed on small problems that come from the launch and the original, and their outputs are compared
  element by element. A difference comes with its problem. Agreement is evidence, not proof.
applies: compares
skipped: "{why_not_compared}"
each: pair in pairs
let:
  replay: replayed(pair.second)
  differences: >-
    unknown(f"`{pair.first}` seems to have been split into several kernels, and replay compares one with one")
    if is_part(pair) else replay.differences
checks:
  - id: stops
    each: seen in replay.errors
    at: seen.node or pair.second
    evidence: With {posed(seen.setting)}, the kernel cannot go on. {seen.error[:1].upper()}{seen.error[1:]}.
    cause: refusal_at(seen.node.node)
    explains: the kernel stops at line {seen.node.node.line}
    fix: Mend this step; the original runs on the same problem.
  - id: dropped
    where: replay.dropped and differences
    at: pair.second
    evidence: >-
      `{pair.second}` has nothing in place of the original's {listed(replay.dropped, 99)}. {witness_of(first(differences))}
    fix: Restore what `{pair.first}` does with {"them" if len(replay.dropped) > 1 else "it"}.
  - id: value
    each: found in one_for_each_place(differences, pair.second)
    where: not replay.dropped and not is_compensated(pair)
    at: found.place
    cause: first_failure(pair.second, value_causes if found.seen.kind == "value" else hole_causes + ["outputs-covered"])
    once_per: "[pair.second, found.seen.parting.other.node.place, found.seen.parting.instead] if found.seen.parting.instead else none"
    picture: picture_of(found.seen)
    evidence: "{witness_of(found.seen)} {how_they_part(found.seen.parting)}"
    fix: >-
      {"Compute it as" if found.seen.kind == "value" else "Write the same elements as"} `{pair.first}` does
      {f"({found.seen.other.node.place})" if found.seen.other else "there"}.
  - id: compensated
    severity: warn
    where: not replay.dropped and is_compensated(pair)
    at: first(value for value in pair.second.values if value.function in ["exp", "exp2"])
    evidence: >-
      The kernels agree only if `exp2` stands for `exp`. That holds if the caller scales the input, and no launch shows
      that it does.
    fix: Launch both kernels from wrapper.py, so that the scale is checked.
examined: >-
  {replayed_summary}, with the results of {listed(unique([pair.first for pair in pairs]))}. This is evidence, and no proof
tests:
  - name: a program for each tile, and no launch
    files:
      tensor_descriptor.py: &tiled |
        import triton
        import triton.language as tl

        @triton.jit
        def negate(x_ptr, out_ptr, M, N, B: tl.constexpr):
            x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [1, B])
            out = tl.make_tensor_descriptor(out_ptr, [M, N], [N, 1], [1, B])
            row, col = tl.program_id(0), tl.program_id(1) * B
            out.store([row, col], -x.load([row, col]))
      original.py: &by_pointers |
        import triton
        import triton.language as tl

        @triton.jit
        def negate_gpu(x_ptr, out_ptr, M, N, B: tl.constexpr):
            row, cols = tl.program_id(0), tl.program_id(1) * B + tl.arange(0, B)
            inside = (cols < N) & (row < M)
            tl.store(out_ptr + row * N + cols, -tl.load(x_ptr + row * N + cols, mask=inside), mask=inside)
    set: {profile: descriptor}
    status: PASS
  - name: no grid mends a tile that is skipped
    files: {tensor_descriptor.py: *tiled, original.py: *by_pointers}
    edit: [[tensor_descriptor.py, "(1) * B", "(1) * B * 2"]]
    set: {profile: descriptor}
    status: FAIL
  - name: with only a launch table, a block of the same name is the original's too
    files:
      spyre.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def chunks(x_ptr, out_ptr, N, B: tl.constexpr):
            x = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
            out = tl.make_tensor_descriptor(out_ptr, [N], [1], [B])
            for at in range(tl.program_id(0) * B, N, tl.num_programs(0) * B):
                out.store([at], tl.cumsum(x.load([at]), 0))
      original.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def chunks_gpu(x_ptr, out_ptr, N, B: tl.constexpr):
            at = tl.program_id(0) * B + tl.arange(0, B)
            tl.store(out_ptr + at, tl.cumsum(tl.load(x_ptr + at, mask=at < N, other=0), 0), mask=at < N)
      lower.py: |
        from .spyre import chunks

        VARIANTS = {"plain": {"KERNEL": chunks, "SIGNATURE": {"x_ptr": "*fp32"}, "CONSTEXPRS": {"B": 64}, "GRID": [32]}}
    status: PASS
  - {name: one tile against a loop over bands, sample: row_sum, status: PASS}
  - name: the same value, factored
    sample: row_sum
    edit:
      - [original.py, "x * x", "x * x + x"]
      - ["x * x", "x * (x + 1)"]
    status: PASS
  - name: another value
    sample: row_sum
    edit:
      - [original.py, "x * x", "x + x * 3"]
      - ["x * x, axis=1)", "(x + x) * 3, axis=1)  # expect: fail"]
    says: ["`out_ptr[0]` is", the original gives, "They part at `x + x`"]
  - name: a wrong stride
    sample: row_sum
    edit: [["[N, 1]", "[M, 1]"], ["col]).to(tl.float32)", "col]).to(tl.float32)  # expect: fail"]]
    says: Line 14 reads `x_ptr[
  - name: a stride that is taken and ignored
    sample: row_sum
    edit:
      - [original.py, 'N, BN:', 'N, pitch, BN:']
      - [original.py, 'row * N', 'row * pitch']
      - ['M, N, BM:', 'M, N, pitch, BM:']
      - [wrapper.py, 'M, N, BM', 'M, N, x.stride(0), BM']
    status: FAIL
    says: padded strides in `x_ptr`
  - name: a loop that does no work
    sample: row_sum
    edit: [["tl.minimum(start + share, bands))", "start)"]]
    status: FAIL
    says: is never written
  - name: a store past the end
    sample: row_sum
    edit: [["out_ptr, [M]", "out_ptr, [M + 1]"]]
    status: FAIL
    says: the original writes nothing there
  - name: an accumulator hoisted out of the loop over bands
    sample: row_sum
    edit:
      - ["        total = tl.zeros([BM], tl.float32)\n", ""]
      - ["    for band", "    total = tl.zeros([BM], tl.float32)\n    for band"]
    status: FAIL
  - name: a strict comparison, which only its own limit shows
    sample: row_sum
    edit: [[original.py, "x * x", "tl.where(x >= 0.5, x, 0.0)"], ["x * x", "tl.where(x > 0.5, x, 0.0)"]]
    status: FAIL
    says: special data
  - name: a clamp that ordinary data never meets
    sample: row_sum
    edit: [[original.py, "x * x", "tl.minimum(x, 448.0)"], ["x * x", "x"]]
    status: FAIL
    says: large data
  - name: another value for infinity
    sample: row_sum
    edit:
      - [original.py, "x * x", "tl.where(x == float('inf'), 0.0, x)"]
      - ["x * x", "tl.where(x == float('inf'), 1.0, x)"]
    status: FAIL
    says: special data
  - name: another base throughout
    sample: row_sum
    edit: [[original.py, "x * x", "x * tl.exp(x)"], ["x * x, axis=1)", "x * tl.exp2(x), axis=1)  # expect: warn"]]
    says: if the caller scales
  - name: another base in one place
    sample: row_sum
    edit: [[original.py, "x * x", "x * tl.exp(x) * tl.exp(-2 * x)"], ["x * x", "x * tl.exp(x) * tl.exp2(-2 * x)"]]
    status: FAIL
  - name: an output and a flag that are both dropped
    sample: row_sum
    edit:
      - [original.py, "N, BN: tl.constexpr", "peak_ptr, N, BN: tl.constexpr, TWICE: tl.constexpr"]
      - [original.py, "    tl.store(", "    tl.store(peak_ptr + row, tl.max(x))\n    x = x * 2 if TWICE else x\n    tl.store("]
    status: FAIL
    says: "`peak_ptr` and `TWICE`"
  - name: tiles that do not fit each other
    sample: row_sum
    edit: [["x * x, axis=1)", "x * x, axis=0)  # expect: fail"]]
    says: do not fit each other
  - name: padding that reaches a result
    sample: row_sum
    edit:
      - [original.py, "x * x", "tl.where(cols < N, tl.exp(x), 0.0)"]
      - ["x * x, axis=1)", "tl.exp(x), axis=1)  # expect: fail"]
  - name: an operation that cannot be executed
    sample: row_sum
    edit: [["x * x", 'tl.inline_asm_elementwise("mov.b32 $0, $1;", "=r,r", [x], tl.float32, True, 1)']]
    status: UNKNOWN
    says: inline_asm_elementwise
  - name: each launcher is compared with its own twin, on the tensors that both compute
    sample: started
    files:
      wrapper.py: &twins |
        import torch
        from . import original, spyre

        def first(x):
            y, out = x * x, torch.empty_like(x)
            original.negate_kernel[(1,)](y, out, 1, BLOCK=64)
            return out

        def second(x):
            y, out = x * x, torch.empty_like(x)
            original.negate_kernel[(1,)](y, out, 2, BLOCK=64)
            return out

        def second_spyre(x):
            y, out = x * x, torch.empty_like(x)
            spyre.negate_kernel[(1,)](y, out, 2, BLOCK=64)
            return out
    status: PASS
  - name: a twin that passes another size
    sample: started
    files: {wrapper.py: *twins}
    edit: [[wrapper.py, "spyre.negate_kernel[(1,)](y, out, 2", "spyre.negate_kernel[(1,)](y, out, 1"]]
    status: FAIL
