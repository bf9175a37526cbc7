id: grid-fits-32-cores
title: A fixed grid shares out all of the work
rationale: >-
  Spyre runs one program on each core, so the grid cannot grow with the problem. Each program loops over its share
  instead: a contiguous share clamped to the total, or every `num_programs`-th tile.
data:
  covers: [num-programs-fold/test_errors]
examined: '{plural(distribution_loops, "distribution loop")}; {grids_summary}'
checks:
  - id: too-many-programs
    each: kernel in kernels for launch in kernel.launches if launch.grid
    let:
      grows: launch.grows(launch.programs)
      # In `(a, 32 // a)` the two extents are never at their greatest together.
      is_traded: any(floor.operands[1].value == none for floor in launch.programs.parts("floor"))
      count: launch.number(launch.programs) or (launch.cap(launch.programs) if not is_traded else none)
    where: is_gpu_grid(kernel, launch) or grows or count > param.cores
    at: launch.node or kernel
    evidence: >-
      The grid of `{kernel}` is `({launch.grid})`{", which follows the size of the problem" if grows else f": up to {count} programs"}.
      There are {param.cores} cores.
    fix: Launch at most {param.cores} programs, and let each loop over its share.
    # A loop and a fixed grid. A kernel that shares its work already needs only the grid, once no count is a literal.
    rewrite_when: &can_share_out is_persistent(kernel) or repeated(kernel) != none
    rewrite: &share_out
      - each: edit in literal_edits(kernel) + grid_edits(kernel) + loop_edits(kernel)
        replace: edit.node
        with: "{edit.text}"
      - delete: literal_leftovers(kernel) + grid_leftovers(kernel) + loop_leftovers(kernel)
      - when: repeated(kernel) != none
        wrap: repeated(kernel).statements
        in: "{loop_header(kernel)}"
      - each: exit in repeated(kernel).exits for run in exit.skips
        wrap: run
        in: "{unless_ended(kernel, exit)}"
      - each: handed in repeated(kernel).handed
        add_parameter: handed.call.definition
        with: "{handed.parameter}"
      - each: handed in repeated(kernel).handed
        add_argument: handed.call
        with: "{handed.parameter}={handed.argument}"
      - each: size in repeated(kernel).sizes
        add_parameter: kernel.node
        with: "{size.name}"
        ahead_of: first_constant(kernel).node
      - each: size in repeated(kernel).sizes for passed in size.passed
        let:
          constant: first_constant(kernel)
          by_position: first(passed.call.args[constant.place:]) if constant else none
        add_argument: passed.call
        with: "{passed.text if by_position else f'{size.name}={passed.text}'}"
        ahead_of: by_position or keyword_at(passed.call, constant.name)

  - id: no-distribution-loop
    each: kernel in general_kernels for read in program_id_reads(kernel)
    let:
      picked: '[axis for axis in kernel.axes if read.id in axis.offset.parts("program_id")]'
      starts_a_loop: any(loop.start.uses("program_id") and read.id in loop.start.parts("program_id") for loop in kernel.loops)
      moves_with_a_loop: >-
        any(is_shared(axis) or axis.extent != none and axis.offset.uses("counter") for axis in picked)
      is_static: >-
        all(launch.number(launch.programs) <= param.cores for launch in kernel.launches)
        and all(kernel.is_compile_time(extent) for descriptor in kernel.descriptors for extent in descriptor.shape)
    where: picked and not moves_with_a_loop and not starts_a_loop
    downgrade: >-
      "The grid and all shapes are fixed, so it is right for this one size." if is_static and kernel.descriptors
      else gap_excuse(kernel, picked)
    evidence: >-
      `{read.node}` picks the tile of `{first(picked).access.descriptor or first(picked).access.tensor}` directly, so
      {param.cores} programs cover only {param.cores} tiles.
    fix: Loop over the tiles, as in `for tile in range(pid, n_tiles, tl.num_programs(0))`.
    rewrite_when: *can_share_out
    rewrite: *share_out

  - id: literal-core-count
    each: kernel in general_kernels for share in shares_that_ignore_the_grid(kernel)
    downgrade: gap_excuse(kernel, [share.axis])
    at: share.loop
    evidence: >-
      This program's share starts at `{share.axis.offset.remainder(share.loop.counter)}`, which does not depend on
      `tl.num_programs`. It is right for one number of cores only.
    fix: Compute the share from `tl.num_programs`.
    rewrite_when: len(literal_edits(kernel)) > 0 or repeated(kernel) != none
    rewrite: *share_out

  - id: literal-owner
    each: kernel in general_kernels for guard in guards_that_ignore_the_grid(kernel)
    let:
      turn: first(part for part in guard.term.parts("mod") if part.operands[0].uses("counter") and part.operands[1].value > 1)
      deals_by_a_literal: turn != none and not turn.uses("program_id")
    where: deals_by_a_literal
    downgrade: >-
      is_fixture and all(launch.number(launch.programs) == turn.operands[1].value for launch in parallel_launches(kernel))
      and untriggered
    at: guard
    evidence: >-
      `{guard.node}` deals the work out to {turn.operands[1]} programs, whatever `tl.num_programs` is. It is right for one
      number of cores only.
    fix: Take the remainder by `tl.num_programs`.
    rewrite_when: all(is_within_cores(launch) for launch in kernel.launches if launch.grid)
    rewrite:
      - replace: owner_counts(kernel, turn)
        with: "{number_of_programs(guard.term)}"
      - delete: needed_only_by(owner_counts(kernel, turn))

  - id: unclamped-share
    sites: unclamped-shares
    downgrade: overrun_excuse(kernel, overrun.axis)
    at: overrun.loop
    evidence: >-
      The share's end is not clamped to the total. With {sweep.given}, a program goes on to offset {sweep.surplus} of
      `{overrun.axis.access.descriptor}`, whose extent is {sweep.extent}.
    fix: End the loop at `tl.minimum(start + per_core, total)`.
    rewrite:
      - let:
          share: share_bounds(kernel, overrun.loop)
        replace: share.end
        with: '{spelled("triton.language.minimum")}({share.end}, {share.total})'

  - id: clamped-too-low
    each: >-
      kernel in working_kernels if not rounded_down(kernel) and loses_outputs(kernel)
      for loop in kernel.loops for share in loop.start.parts("ceil")[:1] if share.operands[1].kind == "program_count"
    let:
      seen: lost_work(kernel)
      total: share.operands[0]
      is_clamped: loop.stop.uses("min")
      is_clamped_to_the_total: any(total in clamp.operands for clamp in loop.stop.parts("min"))
    where: is_clamped and not is_clamped_to_the_total
    at: loop
    evidence: >-
      The share is computed from `{brief(total)}`, but its end is not clamped to that. With {posed(seen.setting)}, no
      program writes `{seen.element}`.
    fix: Compute the share from the whole total, and clamp its end to that same total.
    rewrite:
      - let:
          clamp: low_clamp(kernel, loop, share)
        replace: clamp.limit
        with: "{clamp.total}"

  - id: unclamped-pointer-share
    each: kernel in general_kernels for loop in unclamped_pointer_loops(kernel)
    evidence: The share's end, `{loop.stop}`, is not clamped to the total.
    fix: End the loop at `tl.minimum(start + per_core, total)`.
    rewrite:
      - let:
          share: share_bounds(kernel, loop)
        replace: share.end
        with: '{spelled("triton.language.minimum")}({share.end}, {share.total})'

  - id: idle-cores
    severity: warn
    each: kernel in authored_kernels
    where: not reads_program_id(kernel) and len(parallel_launches(kernel)) > 0
    evidence: "`{kernel}` never reads a program id, so {param.cores - 1} cores idle or repeat the same work."
    fix: Share its outer loop among the programs.
tests:
  - name: as many programs as there are shares
    sample: row_sum
    edit: [[wrapper.py, "(32,)", "(triton.cdiv(M, triton.cdiv(M, 32)),)"]]
    status: PASS
  - {name: a generated kernel needs no loop, sample: generated, status: PASS}
  - name: but it has no more cores
    sample: generated
    edit: [[wrapper.py, "(4,)", "(64,)"]]
    status: FAIL
  - name: a clamped share
    sample: row_sum
    status: PASS
    says: grid (32) from wrapper.py
  - name: a strided loop
    sample: row_sum
    edit:
      - ["range(start, tl.minimum(start + share, bands)):", "range(tl.program_id(0), bands, tl.num_programs(0)):"]
    status: PASS
  - name: proportional shares need no clamp
    sample: row_sum
    edit:
      - ["start = tl.program_id(0) * share", "pid, cores = tl.program_id(0), tl.num_programs(0)"]
      - ["range(start, tl.minimum(start + share, bands)):", "range(pid * bands // cores, (pid + 1) * bands // cores):"]
    status: PASS
  - name: a capped grid
    sample: row_sum
    edit: [[wrapper.py, "[(32,)](x, out, M, N, BM=16, BN=64)", "[(min(32, M),)](x, out, M, N, BM=16, BN=64)"]]
    status: PASS
  - name: too many programs
    sample: row_sum
    edit:
      - [wrapper.py, "[(32,)](x, out, M, N, BM=16, BN=64)", "[(8, 8)](x, out, M, N, BM=16, BN=64)  # expect: fail"]
    says: up to 64 programs
    after: [[wrapper.py, "(8, 8)", "(32,)"]]
  - name: a grid that follows the problem
    sample: row_sum
    edit:
      - [wrapper.py, "[(32,)](x, out, M, N, BM=16, BN=64)", "[(triton.cdiv(M, 16),)](x, out, M, N, BM=16, BN=64)  # expect: fail"]
    says: follows the size
    after: [[wrapper.py, "(triton.cdiv(M, 16),)", "(32,)"], [wrapper.py, "import triton\n", ""]]
  - name: no distribution loop
    source: |
      @triton.jit
      def kernel(x_ptr, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
          tile = tl.program_id(0)  # expect: fail
          x.store([tile * B], x.load([tile * B]) * 2)
    says: directly
    after: |
      @triton.jit
      def kernel(x_ptr, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
          n_tiles = tl.cdiv(N, B)

          for tile in range(tl.program_id(0), n_tiles, tl.num_programs(0)):
              x.store([tile * B], x.load([tile * B]) * 2)
  - name: a literal core count
    sample: row_sum
    edit:
      - ["tl.num_programs(0)", "32"]
      - ["range(start, tl.minimum(start + share, bands)):", "range(start, min(start + share, bands)):  # expect: fail"]
    says: one number of cores
    after: [["bands, 32)", "bands, tl.num_programs(0))"]]
  - name: a share that is rounded up by hand
    sample: row_sum
    edit:
      - ["tl.cdiv(bands, tl.num_programs(0))", "(bands + 31) // 32"]
      - ["range(start, tl.minimum(start + share, bands)):", "range(start, min(start + share, bands)):  # expect: fail"]
    after: [["(bands + 31) // 32", "tl.cdiv(bands, tl.num_programs(0))"]]
  - name: a conversion's grid loses the axes that the kernel does not read
    converting: true
    sample: row_sum
    edit: [[wrapper.py, "[(32,)](x, out, M, N, BM=16, BN=64)", "[(16, 1, 1)](x, out, M, N, BM=16, BN=64)  # expect: fail"]]
    after: [[wrapper.py, "(16, 1, 1)", "(32,)"]]
  - name: shares along two axes keep both
    source: |
      @triton.jit
      def kernel(x_ptr, M, N):
          for row in range(tl.program_id(0), M, tl.num_programs(0)):
              for col in range(tl.program_id(1), N, tl.num_programs(1)):
                  tl.store(x_ptr + row * N + col, 0.0)

      def launch(x):
          kernel[8, 8](x, *x.shape)  # expect: fail
    after: [["[8, 8]", "[(8, 4)]"]]
  - name: a literal step, in a local
    source: |
      @triton.jit
      def kernel(x_ptr, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
          cores = 32
          for start in range(tl.program_id(0) * B, N, cores * B):  # expect: fail
              x.store([start], x.load([start]) * 2)
    after: [["cores = 32", "cores = tl.num_programs(0)"]]
  - name: a table's grid is changed where it is written
    sample: row_sum
    files:
      wrapper.py: ""
      lower.py: |
        from .spyre import row_sum
        WIDE = (64,)
        VARIANTS = {"plain": {"KERNEL": row_sum, "CONSTEXPRS": {"BM": 16, "BN": 64}, "GRID": WIDE}}  # expect: fail
    after: [[lower.py, "(64,)", "(32,)"]]
  - name: tiles dealt out by a literal
    source: |
      @triton.jit
      def kernel(x_ptr, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
          for b in range(tl.cdiv(N, B)):
              if b % 32 == tl.program_id(0):  # expect: fail
                  x.store([b * B], x.load([b * B]) * 2)
    says: to 32 programs
    after: [["b % 32", "b % tl.num_programs(0)"]]
  - name: tiles dealt out by the number of programs
    source: |
      @triton.jit
      def kernel(x_ptr, N, B: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
          for b in range(tl.cdiv(N, B)):
              if b % tl.num_programs(0) == tl.program_id(0):
                  x.store([b * B], x.load([b * B]) * 2)
    status: PASS
  - name: an unclamped share
    sample: row_sum
    edit: [["range(start, tl.minimum(start + share, bands)):", "range(start, start + share):  # expect: fail"]]
    says: not clamped
    after: [["start + share)", "tl.minimum(start + share, bands))"]]
  - name: an end with a name is clamped where it is worked out
    sample: row_sum
    edit:
      - ["for band in range(start, tl.minimum(start + share, bands)):", "end = start + share\n    for band in range(start, end):  # expect: fail"]
    after: [["end = start + share", "end = tl.minimum(start + share, bands)"]]
  - name: a share clamped too low
    sample: row_sum
    edit:
      - ["range(start, tl.minimum(start + share, bands)):", "range(start, min(start + share, bands - 1)):  # expect: fail"]
    says: not clamped to that
    after: [["bands - 1", "bands"]]
  - name: an unclamped share of pointers
    source: |
      @triton.jit
      def kernel(x_ptr, N):
          share = tl.cdiv(N, tl.num_programs(0))
          start = tl.program_id(0) * share
          for i in range(start, start + share):  # expect: fail
              tl.store(x_ptr + i, 0.0)
    after: [["start + share)", "tl.minimum(start + share, N))"]]
  - name: a helper that nothing calls is no kernel
    sample: row_sum
    edit: [["@triton.jit", "@triton.jit\ndef square(x):\n    return x * x\n\n@triton.jit"]]
    status: PASS
  - name: idle cores
    sample: row_sum
    edit:
      - ["range(start, tl.minimum(start + share, bands)):", "range(bands):"]
      - ["start = tl.program_id(0) * share", ""]
      - ["BN: tl.constexpr):", "BN: tl.constexpr):  # expect: warn"]

  # The distribution loop.
  - name: one axis keeps the author's name, and what is the same for all rows stays above the loop
    files:
      spyre.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def double(x_ptr, N, B: tl.constexpr):
            """Doubles each row."""
            row = tl.program_id(0)  # expect: fail
            cols = tl.arange(0, B)
            x_ptr += row * N
            tl.store(x_ptr + cols, tl.load(x_ptr + cols, mask=cols < N) * 2, mask=cols < N)

        def launch(x):
            n_rows, N = x.shape
            grid = (n_rows,)
            double[grid](x, N, B=64)  # expect: fail
    after: |
      import triton
      import triton.language as tl

      @triton.jit
      def double(x_ptr, N, n_rows, B: tl.constexpr):
          """Doubles each row."""
          cols = tl.arange(0, B)

          for row in range(tl.program_id(0), n_rows, tl.num_programs(0)):
              cur_x_ptr = x_ptr + row * N
              tl.store(cur_x_ptr + cols, tl.load(cur_x_ptr + cols, mask=cols < N) * 2, mask=cols < N)

      def launch(x):
          n_rows, N = x.shape
          double[(32,)](x, N, n_rows=n_rows, B=64)
