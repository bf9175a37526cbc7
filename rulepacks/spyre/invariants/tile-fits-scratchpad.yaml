id: tile-fits-scratchpad
title: The tiles alive at one moment fit the scratchpad
rationale: >-
  A core has one scratchpad and nowhere to spill. Loaded tiles, accumulators and named results count for as long as
  they are alive, in the type that they have then, so an fp32 accumulator can overflow where the block shapes fit.
examined: >-
  {peak_summary}{f" at line {fullest.usage.node.line}: {tiles_in(fullest.usage)}" if fullest else ""}
  {f"{given(fullest.launch, names_in(fullest.usage))} {assumed(fullest)}" if fullest else ""}
each: kernel in kernels
checks:
  - id: overflow
    let:
      least: least_peak(kernel)
      unsized_tile: first(value for value in kernel.values if value.name and value.kind == "unknown")
    where: least.bytes > param.scratchpad_bytes or (unsized_tile and unknown(unsized_tile.doubt))
    at: least.usage
    evidence: >-
      {size(least.bytes)} are alive here, and the scratchpad has {size(param.scratchpad_bytes)}:
      {tiles_in(least.usage)} {given(least.launch, names_in(least.usage))}.
    fix: Use smaller blocks, or keep fewer tiles alive at once.

  - id: follows-size
    each: tile in uncapped_extents(kernel)
    let:
      extent: tile.extent
      rounds_size_up: any(name in kernel.sizes for part in extent.parts("power_of_two") for name in part.symbols)
      launch: >-
        first(launch for launch in kernel.launches if launch.reaches(tile.node)
              if launch.grows(extent) or rounds_size_up and (launch.cap(extent) == none or launch.number(extent) != none))
      follows_the_size: launch != none
    where: follows_the_size and not has_one_shape(kernel)
    once_per: "[kernel, [part for part in extent.parts('symbol') if launch.number(part) == none] or extent]"
    downgrade: is_fixture and untriggered
    evidence: >-
      The tile extent `{extent}` follows the size of the problem{f": it is `{launch.term(extent)}` at {launch}" if not rounds_size_up else ""}.
      A large enough input overflows the scratchpad.
    fix: Cap it, as in `next_power_of_2(min(1024, n))`, and loop over that axis.

  - id: whole-axis
    severity: warn
    each: whole in whole_axis_blocks(kernel)
    let:
      # The check `follows-size` reports that.
      rounds_size_up: whole.extent.uses("power_of_two")
      a_launch_sizes_it: >-
        any(launch.number(whole.extent) != none or launch.cap(whole.extent) != none or launch.follows_size(whole.extent)
            for launch in kernel.launches)
    where: not rounds_size_up and not a_launch_sizes_it
    evidence: >-
      `{whole.extent}` is both the tensor's extent and the block's, and no launch shows how large it is.
    fix: "Tile that axis, or state the size in a comment: `# rulecheck: assume {first(whole.extent.symbols)}=128`."
tests:
  - name: small tiles
    sample: row_sum
    status: PASS
    says: from wrapper.py
  - name: no launch
    sample: row_sum
    delete: wrapper.py
    status: PASS
    says: No launch gives
  - name: an upcast overflows where the block fits
    sample: row_sum
    edit: [[".to(tl.float32)\n", ".to(tl.float32)  # expect: fail\n"]]
    assume: {BN: 32768, x_ptr: fp16}
    says: are alive here
  - name: an extent that follows the problem
    sample: row_sum
    edit:
      - [wrapper.py, "[(32,)](x, out, M, N, BM=16, BN=64)", "[(32,)](x, out, M, N, BM=16, BN=triton.next_power_of_2(N))"]
      - [".to(tl.float32)\n", ".to(tl.float32)  # expect: fail\n"]
    says: follows the size
  - name: a capped extent
    sample: row_sum
    edit:
      - [wrapper.py, "[(32,)](x, out, M, N, BM=16, BN=64)", "[(32,)](x, out, M, N, BM=16, BN=triton.next_power_of_2(min(128, N)))"]
    status: PASS
  - name: an extent capped by a choice of sizes
    sample: row_sum
    edit:
      - [wrapper.py, "    row_sum[", "    assert N in (64, 256, 128)\n    row_sum["]
      - [wrapper.py, "BN=64", "BN=N"]
    status: PASS
    says: "[16, 256]"
  - name: a choice of sizes that overflows
    sample: row_sum
    edit:
      - [wrapper.py, "    row_sum[", "    if N not in (64, 65536):\n        raise ValueError(N)\n    row_sum["]
      - [wrapper.py, "BN=64", "BN=N"]
    status: FAIL
    says: are alive here
  - name: sizes that are ruled out cap nothing
    sample: row_sum
    edit:
      - [wrapper.py, "    row_sum[", "    assert N not in (64, 128)\n    assert N <= 64 or M <= 64\n    row_sum["]
      - [wrapper.py, "BN=64", "BN=N"]
    status: FAIL
    says: follows the size
  - name: a cap on a quotient, seen through max and next_power_of_2
    sample: row_sum
    edit:
      - [wrapper.py, "    row_sum[", "    assert N // M <= 100\n    row_sum["]
      - [wrapper.py, "BN=64", "BN=max(16, triton.next_power_of_2(N // M))"]
    status: PASS
    says: "[16, 128]"
  - name: a cap on a product holds both extents back
    sample: row_sum
    edit:
      - [wrapper.py, "    row_sum[", "    assert M * N <= 8192\n    row_sum["]
      - [wrapper.py, "BM=16, BN=64", "BM=M, BN=N"]
    status: PASS
  - name: an extent capped by the kernel
    sample: row_sum
    edit:
      - ["    bands =", "    tl.static_assert(BN == 128 or BN == 512)\n    bands ="]
      - [wrapper.py, "BN=64", "BN=triton.next_power_of_2(N)"]
    status: PASS
    says: "[16, 512]"
  - name: a vector of indices that follows a mask's edge
    source: |
      @triton.jit
      def kernel(x_ptr, k, P: tl.constexpr):
          lanes = tl.arange(0, P)  # expect: fail
          tl.store(x_ptr, tl.sum(tl.load(x_ptr + lanes, mask=lanes < k)))

      def launch(x, k):
          kernel[(1,)](x, k, P=triton.next_power_of_2(k))
  - name: a whole axis that the kernel caps
    source: |
      @triton.jit
      def kernel(x_ptr, N: tl.constexpr):
          tl.static_assert(N <= 4096)
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [N])
          x.store([0], x.load([0]) * 2)
    status: PASS
  - name: a whole axis of unknown size
    source: |
      @triton.jit
      def kernel(x_ptr, N: tl.constexpr):
          x = tl.make_tensor_descriptor(x_ptr, [N], [1], [N])  # expect: warn
          x.store([0], x.load([0]) * 2)
