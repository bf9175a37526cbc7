id: launch-arguments
title: Launches fit the kernel's signature
rationale: Triton binds a launch as Python binds a call. Any other keyword must be an option of the backend.
data:
  options: [num_warps, num_stages, num_ctas, maxnreg, debug, enable_fp_fusion, enable_reflect_ftz, extern_libs, grid,
    launch_cooperative_grid, launch_pdl, sanitize_overflow, waves_per_eu, matrix_instr_nonkdim, kpack, schedule_hint,
    base_addresses, required_fixes]
each: kernel in kernels for launch in kernel.launches if launch.unbound
let:
  unknown_keywords: "[name for name in launch.unbound.unknown if name not in this.data.options]"
  # Each backend has options of its own, and none is written in capitals.
  is_surely_wrong: >-
    launch.unbound.missing or launch.unbound.surplus or launch.unbound.repeated
    or any(name == name.upper() for name in unknown_keywords)
where: is_surely_wrong or unknown_keywords
at: launch.node
evidence: At this launch, `{kernel}` {unbound_words(launch.unbound, unknown_keywords)}.
fix: Match the launch to the kernel's parameters.
downgrade: not is_surely_wrong and "It may be an option of another backend."
examined: "{plural([launch for kernel in kernels for launch in kernel.launches if launch.node], 'launch')}"
tests:
  - {name: a launch that fits, sample: row_sum, status: PASS}
  - name: a parameter under another name
    source: |
      @triton.jit
      def k(x_ptr, T: tl.constexpr): ...

      def go(x):
          k[(32,)](x, ROWS=4, num_warps=4)  # expect: fail
    says: has no parameter `ROWS`, and is not given `T`
  - name: a tuner supplies the rest
    source: |
      @triton.autotune([triton.Config({"T": 4})], key=[])
      @triton.jit
      def k(x_ptr, T: tl.constexpr): ...

      def go(x):
          k[(32,)](x)
    status: PASS
  - name: an unknown dict may supply the rest
    source: |
      @triton.jit
      def k(x_ptr, T: tl.constexpr): ...

      def go(x, config):
          k[(32,)](x, **config)
    status: PASS
  - name: an option that the pack does not know
    source: |
      @triton.jit
      def k(x_ptr): ...

      def go(x):
          k[(32,)](x, buffers=2)  # expect: warn
