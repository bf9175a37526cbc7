id: runtime-arg-agnostic
title: The kernel is right for every size, divisible or not
rationale: >-
  Sample launches tend to use sizes that the block divides, and hide what goes wrong with others: a trip count
  rounded down, a share that overruns, a single tile over an axis of any length, or padding that reaches a result.
examined: >-
  {plural([loop for kernel in kernels for loop in kernel.loops], "loop")} and
  {plural([access for kernel in kernels for access in kernel.accesses], "access")}
  reach every element on sizes that nothing divides
checks:
  - id: rounded-down
    each: kernel in general_kernels for floor in rounded_down(kernel)
    let:
      size: floor.term.operands[0]
      divisor: floor.term.operands[1]
      trims: unique([value.node for value in kernel.values if value.term == floor.term * divisor and trimmed(value.node)])
      divisions: unique([value.node for value in kernel.values if value.term == floor.term and is_division(value.node)])
      sweep: first(axis.sweep() for axis in floor.axes if axis.sweep().missed != none)
    downgrade: >-
      "An assertion demands that it divides." if kernel.demands("multiple", size, divisor)
      else is_fixture and not any(launch.number(size) % launch.number(divisor) != 0 for launch in parallel_launches(kernel))
           and untriggered
    once_per: "[kernel, divisor, floor.role]"
    at: first(value for value in kernel.values if floor.term in value.term.parts("floor"))
    evidence: >-
      `{size}` is divided by `{divisor}` rounding down, and the result sets {floor.role}. The remainder is never
      processed{f": with {sweep.given}, element {sweep.missed} of {sweep.extent} is missed" if sweep else ""}.
    fix: Round up with `tl.cdiv`; the descriptors clip what overhangs.
    # Only a descriptor clips, and a tensor's extent may lose its trim but must not grow past it.
    rewrite_when: >-
      not kernel.demands("multiple", size, divisor) and all(access.descriptor for access in kernel.accesses)
      and (trims or floor.axes and not any(floor.term in extent.parts("floor") for each in kernel.descriptors for extent in each.shape))
    rewrite:
      - {each: node in trims, replace: node, with: "{copied(trimmed(node))}"}
      - each: node in ([] if trims else divisions)
        replace: node if kernel.is_compile_time(floor.term) else written_as(node)
        with: "{ceiling_by_hand(node) if kernel.is_compile_time(floor.term) else ceiling(node, 'triton.language.cdiv')}"

  - id: rounded-down-at-launch
    each: kernel in general_kernels for launch in kernel.launches for passed in rounded_down_at(kernel, launch)
    downgrade: >-
      kernel.demands("multiple", passed.term.operands[0], passed.term.operands[1]) and "An assertion demands that it divides."
    at: launch
    evidence: >-
      `{passed.name}` is passed as `{launch.term(passed.symbol)}`, which rounds down, and it sets how much the kernel
      processes. The remainder is left out.
    fix: Round up with `triton.cdiv`.
    let:
      position: first(n for n in range(len(kernel.parameters)) if kernel.parameters[n].name == passed.name)
      argument: launch.node.arg(passed.name, position) if launch.variant == none else none
      written: held_in(held_in(argument))
    # A local may serve a launch of the original too.
    rewrite_when: >-
      not kernel.demands("multiple", passed.term.operands[0], passed.term.operands[1])
      and all(access.descriptor for access in kernel.accesses) and has_own_launches(kernel)
      and (written == argument or written.function == argument.function
           and not any(other.node.function == written.function for other in original_launches))
      and (trimmed(written) != none or is_division(written) and passed.name not in kernel.sizes)
    rewrite:
      - replace: written
        with: "{copied(trimmed(written)) if trimmed(written) else ceiling(written, 'triton.cdiv')}"

  - id: unclamped-share
    sites: unclamped-shares
    downgrade: overrun_excuse(kernel, overrun.axis)
    at: overrun.loop
    cause: first_failure(kernel, ["grid-fits-32-cores/unclamped-share"])
    evidence: The last share runs past `{overrun.axis.extent}` whenever the number of programs does not divide the work.
    fix: Clamp the share's end to the total.

  - id: work-dropped
    each: kernel in working_kernels if has_one_shape(kernel) or not rounded_down(kernel) and not single_tiles(kernel)
    let:
      seen: lost_work(kernel)
    where: loses_outputs(kernel)
    at: seen.node or kernel
    cause: first_failure(kernel, sharing_causes)
    evidence: With {posed(seen.setting)}, no program writes `{seen.element}`{others_like(seen)}.
    fix: Let the shares, the loops and the descriptor's shape reach every element.

  - id: stops-short
    # With an original, replay shows it. `rounded-down` and `work-dropped` report the other causes.
    each: >-
      kernel in general_kernels if not (originals or rounded_down(kernel) or loses_outputs(kernel))
      for axis in unique(short_axes(kernel), by="extent")
    downgrade: gap_excuse(kernel, [axis])
    at: innermost_loop(axis)
    evidence: >-
      The loops stop short of `{axis.extent}`. With {axis.sweep().given}, element {axis.sweep().missed} along axis
      {axis.position} of `{axis.access.descriptor}` is never reached.
    fix: Bound the loop, and clamp the share, by the number of tiles along that axis.

  - id: single-tile
    each: kernel in general_kernels for axis in unique(single_tiles(kernel), by="extent")
    downgrade: >-
      "An assertion demands that it fits." if kernel.demands("at_most", axis.extent, axis.block)
      else gap_excuse(kernel, [axis])
    evidence: >-
      One tile of `{axis.block}` at offset 0 stands for all of `{axis.extent}`, which is known only at run time.
      Elements past `{axis.block}` are never touched.
    fix: Loop along that axis, as in `for col in range(0, {axis.extent}, {axis.block})`.

  - id: padding
    each: finding in [first(finding for finding in rule("padding").findings if finding.severity == "fail")]
    where: finding != none
    cause: finding
    evidence: The result is wrong on sizes that the block does not divide; see `padding`.
tests:
  - name: work that is a product of several sizes is still played through
    source: |
      @triton.jit
      def k(x_ptr, N, H, tiles, D: tl.constexpr, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N * H * D, tiles * B], [tiles * B, 1], [D, B])
          for work in range(tl.program_id(0), N * H * tiles, tl.num_programs(0)):
              x.store([work // tiles * D, work % tiles * B], tl.zeros([D, B], tl.float32))
    status: PASS
  - name: sizes rounded up
    sample: row_sum
    status: PASS
  - {name: a generated kernel that covers its one shape, sample: generated, status: PASS}
  - name: a generated kernel whose grid is too small
    sample: generated
    edit: [[wrapper.py, "(4,)", "(3,)"]]
    status: FAIL
    says: no program writes
  - name: rounding up by hand
    sample: row_sum
    edit: [["tl.cdiv(M, BM)", "(M + BM - 1) // BM"]]
    status: PASS
  - name: the last program takes the remainder
    sample: row_sum
    edit:
      - ["tl.cdiv(bands, tl.num_programs(0))", "bands // tl.num_programs(0)"]
      - ["range(start, tl.minimum(start + share, bands)):", "range(start, bands if tl.program_id(0) == tl.num_programs(0) - 1 else start + share):"]
    status: PASS
  - name: proportional shares, beside a shifted load
    sample: row_sum
    delete: original.py
    edit:
      - ["start = tl.program_id(0) * share", "pid, cores = tl.program_id(0), tl.num_programs(0)"]
      - ["range(start, tl.minimum(start + share, bands)):", "range(pid * bands // cores, (pid + 1) * bands // cores):"]
      - ["[band * BM, col]", "[band * BM + 1, col]"]
    status: PASS
  - name: a trip count rounded down
    sample: row_sum
    edit: [["tl.cdiv(M, BM)", "M // BM  # expect: fail"]]
    says: rounding down
  - name: an assertion demands that it divides
    sample: row_sum
    edit: [["bands = tl.cdiv(M, BM)", "assert M % BM == 0\n    bands = M // BM  # expect: warn"]]
  - name: a size rounded down at the launch
    sample: row_sum
    edit: [[wrapper.py, "M, N, BM=16, BN=64)", "M, N - N % 64, BM=16, BN=64)  # expect: fail"]]
  - name: an unclamped share
    sample: row_sum
    edit: [["range(start, tl.minimum(start + share, bands)):", "range(start, start + share):  # expect: fail"]]
    says: runs past
  - name: shares that leave a hole
    sample: row_sum
    edit:
      - ["range(start, tl.minimum(start + share, bands)):", "range(tl.program_id(1), bands, tl.num_programs(0)):"]
    status: FAIL
    says: no program writes
  - name: a loop that starts late
    sample: row_sum
    edit:
      - ["range(start, tl.minimum(start + share, bands)):", "range(tl.program_id(0) + 1, bands, tl.num_programs(0)):"]
    status: FAIL
    says: out_ptr[0]
  - name: a loop that stops short of an input, with no original to show it
    sample: row_sum
    delete: original.py
    edit: [["range(0, N, BN):", "range(0, N - BN, BN):  # expect: fail"]]
    says: stop short
  - name: one tile for a whole axis
    source: |
      @triton.jit
      def kernel(x_ptr, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
          x.store([0], x.load([0]) * 2)  # expect: fail
    says: One tile
  - name: padding reaches a result
    sample: row_sum
    edit: [["tl.sum(x * x, axis=1)", "tl.sum(tl.exp(x), axis=1)  # expect: fail"]]
    says: padding
  - name: the cure of a trip count and of a share
    sample: row_sum
    edit:
      - ["tl.cdiv(M, BM)", "M // BM"]
      - ["tl.cdiv(bands, tl.num_programs(0))", "bands // tl.num_programs(0)"]
    status: FAIL
    after: [["M // BM", "tl.cdiv(M, BM)"], ["bands // tl.num_programs(0)", "tl.cdiv(bands, tl.num_programs(0))"]]
  - name: the cure, under another import
    files:
      spyre.py: |
        import triton
        import triton.language as L

        @triton.jit
        def kernel(x_ptr, N, B: L.constexpr):
            x = L.make_tensor_descriptor(x_ptr, [N], [1], [B])
            for tile in range((N // B)):
                x.store([tile * B], x.load([tile * B]) * 2)
    status: FAIL
    after: [["(N // B)", "L.cdiv(N, B)"]]
  - name: a trimmed extent becomes the size itself
    sample: row_sum
    edit: [["(x_ptr, [M, N]", "(x_ptr, [M, N // BN * BN]"]]
    status: FAIL
    after: [["N // BN * BN", "N"]]
  - name: the launcher's count is rounded up where a name holds it
    sample: row_sum
    edit:
      - ["M, N, BM:", "M, N, bands, BM:"]
      - ["    bands = tl.cdiv(M, BM)\n", ""]
      - [wrapper.py, "    row_sum[(32,)](x, out, M, N,", "    bands = M // 16\n    row_sum[(32,)](x, out, M, N, bands,"]
    status: FAIL
    after: [[wrapper.py, "M // 16", "triton.cdiv(M, 16)"]]
  - name: a size that the launcher trims
    sample: row_sum
    edit: [[wrapper.py, "M, N, BM", "M, N - N % 64, BM"]]
    status: FAIL
    after: [[wrapper.py, "N - N % 64", "N"]]
  - name: what an assertion demands is left as it is
    sample: row_sum
    edit: [["bands = tl.cdiv(M, BM)", "assert M % BM == 0\n    bands = M // BM"]]
    status: WARN
    after: []
