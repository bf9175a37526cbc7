id: no-gpu-settings
title: No CUDA or HIP settings
rationale: Warps, stages and waves describe a GPU. At a launch of the original they are the original's business.
data:
  settings: [num_warps, num_stages, num_ctas, maxnreg, waves_per_eu, matrix_instr_nonkdim, kpack, warp_specialize,
    num_consumer_groups, num_buffers_warp_spec, launch_cooperative_grid, launch_pdl]
applies: for_spyre
skipped: the descriptor profile allows them
fix: Remove it.
checks:
  - id: in-the-file
    query: (keyword_argument) @keyword
    let:
      call: keyword.parent.parent
      launches_another: call.field("function").kind == "subscript"
    where: keyword.name in this.data.settings and not launches_another and call.definition == none
    evidence: "`{keyword.name}` is a setting for a GPU."
  - id: as-a-parameter
    each: kernel in kernels for parameter in kernel.parameters
    where: parameter.name in this.data.settings
    evidence: "`{parameter.name}` is a setting for a GPU."
  - id: at-a-launch
    each: kernel in kernels for launch in kernel.launches for option in launch.options
    where: option.name in this.data.settings
    evidence: "`{option.name}` is a setting for a GPU, and `{kernel}` is launched with it."
examined: the kernel file and {plural([launch for kernel in kernels for launch in kernel.launches if launch.node], "launch")}

tests:
  - name: on a loop
    sample: row_sum
    edit: [['range(0, N, BN):', 'tl.range(0, N, BN, num_stages=3):  # expect: fail']]
  - name: the descriptor profile
    files:
      tensor_descriptor.py: |
        import triton

        @triton.jit
        def k(x_ptr, num_warps):
            pass
    set: {profile: descriptor}
    status: N/A
  - name: as a parameter
    sample: row_sum
    edit: [['BN: tl.constexpr):', 'BN: tl.constexpr, num_warps: tl.constexpr = 4):  # expect: fail']]
  - name: at the launch
    sample: row_sum
    edit: [[wrapper.py, 'BN=64)', 'BN=64, num_warps=4)  # expect: fail']]
  - name: at a launch of the original
    sample: row_sum
    edit:
      - [wrapper.py, "import triton\n", "from .original import row_sum_gpu\n"]
      - [wrapper.py, 'BN=64)', "BN=64)\n    row_sum_gpu[(M,)](x, out, N, BN=64, num_warps=4)"]
