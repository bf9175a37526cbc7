id: no-gpu-settings
title: The kernel and its launches have no CUDA or HIP settings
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
      calls_own_function: call.definition != none
    where: keyword.name in this.data.settings and not launches_another and not calls_own_function
    evidence: "`{keyword.name}` is a setting for a GPU."
    # Another library's function may need its argument, and a configuration goes with its autotuner.
    rewrite_when: call.callee.startswith("triton.language.")
    rewrite:
      - delete: "[keyword] + needed_only_by([keyword])"
  - id: as-a-parameter
    each: kernel in kernels for parameter in kernel.parameters
    where: parameter.name in this.data.settings
    evidence: "`{parameter.name}` is a setting for a GPU."
    let:
      position: first(n for n in range(len(kernel.parameters)) if kernel.parameters[n] == parameter)
      arguments: present([call.arg(parameter.name, position) for call in launch_calls(kernel)])
    rewrite_when: >-
      has_own_launches(kernel) and len(launch_calls(kernel)) > 0 and not any(launch.variant for launch in kernel.launches)
      and [name for name in names_in_code(kernel.node.field("body")) if name.text == parameter.name] == []
      and not any(f'"{parameter.name}"' in node.text.replace("'", '"')
                  for node in kernel.node.decorators + [call.function or call for call in launch_calls(kernel)])
    rewrite:
      - delete: kernel.node.parameters[position]
      - delete: "[argument.parent if argument.parent.kind == 'keyword_argument' else argument for argument in arguments]"
      - delete: needed_only_by(arguments)
  - id: at-a-launch
    each: kernel in kernels for launch in kernel.launches for option in launch.options
    where: option.name in this.data.settings
    evidence: "`{option.name}` is a setting for a GPU, and `{kernel}` is launched with it."
    let:
      # All launches lose it at once, so that a local which they share can go too.
      settings: >-
        unique([setting_at(other.node) for each in kernels for site in each.launches for other in site.options
                if other.name == option.name and is_own_option(other) and is_reported(this.id, other.node)])
    rewrite_when: is_own_option(option)
    rewrite:
      - delete: settings + needed_only_by([setting.field("value") or setting for setting in settings])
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
  - name: the cure, on a loop under another import, and then in the signature and at the launch
    sample: row_sum
    edit:
      - ["as tl\n", "as tl\nimport triton.language as L\n"]
      - ["range(0, N, BN):", "L.range(0, N, BN, num_stages=num_stages):"]
      - ["M, N, BM:", "M, N, num_stages: tl.constexpr, BM:"]
      - [wrapper.py, "M, N, BM=16", "M, N, 3, BM=16"]
    status: FAIL
    after: [[", num_stages=num_stages", ""], ["num_stages: tl.constexpr, ", ""], [wrapper.py, "3, ", ""]]
  - name: a local goes with its last use, and the original keeps its own
    sample: row_sum
    edit:
      - [wrapper.py, "import triton\n", "from .original import row_sum_gpu\n"]
      - [wrapper.py, "x.shape\n", "x.shape\n    stages = 2\n    warps = 4\n    if N > 2048:\n        warps = 8\n"]
      - [wrapper.py, "BN=64)", "BN=64, num_warps=warps, num_stages=stages)\n    row_sum_gpu[(M,)](x, out, N, BN=64, num_stages=stages)"]
    status: FAIL
    after:
      - [wrapper.py, "    warps = 4\n    if N > 2048:\n        warps = 8\n", ""]
      - [wrapper.py, ", num_warps=warps, num_stages=stages", ""]
  - name: in a dictionary
    sample: row_sum
    edit:
      - [wrapper.py, "x.shape\n", "x.shape\n    extra = {'BN': 64, 'num_warps': 4}\n    extra['num_stages'] = 2\n"]
      - [wrapper.py, "BN=64)", "**extra)"]
    status: FAIL
    after: [[wrapper.py, ", 'num_warps': 4}\n    extra['num_stages'] = 2", "}"]]
  - name: a parameter that the kernel computes with stays
    sample: row_sum
    edit: [["BN: tl.constexpr):", "BN: tl.constexpr, num_warps: tl.constexpr = 4):"], ["x * x", "x * num_warps"]]
    status: FAIL
    after: []
