id: no-gpu-settings
title: No CUDA or HIP settings
rationale: Warps, stages and waves describe a GPU. At a launch of the original they are the original's business.
data:
  settings: [num_warps, num_stages, num_ctas, maxnreg, waves_per_eu, matrix_instr_nonkdim, kpack, warp_specialize,
    num_consumer_groups, num_buffers_warp_spec, launch_cooperative_grid, launch_pdl]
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
