id: no-leftovers
title: The conversion leaves no code that nothing uses
severity: warn
rationale: >-
  A descriptor takes over from pointer arithmetic and masks, and a fixed grid from the old one. What they replaced only
  misleads. A kernel's parameters stay, since callers pass them, except one that only counted the cores.
data:
  # Kinds of operation that do more than give a result, and operations of other kinds that may.
  effect_kinds: [store, effect, assertion]
  may_act: atomic|asm|extern|inter_tile|associative_scan|reduce$|map_elementwise
  # What host code may call for the result alone.
  host_functions: [triton.cdiv, triton.next_power_of_2, math.ceil, math.prod, min, max, len, int, range]
  host_methods: [size, stride, numel, nelement, dim, element_size]
let:
  in_kernels: >-
    [{"function": program.node, "effects": [call for call in program.node.calls if not only_computes(call, this.data)]}
     for program in programs(target.main)]
  in_launchers: >-
    [{"function": function, "effects": host_effects(function, this.data)} for function in functions(wrapper_file)
     if any(twin.node.contains(function) for twin in twin_launchers) and function.function == none]
checks:
  - id: statements
    each: code in (in_kernels + in_launchers if converting else [])
    let:
      leftovers: unused(code.function, code.effects)
    where: len(leftovers) > 0
    at: first(leftovers)
    evidence: Nothing uses the result of {listed([brief(each.node.text, 40) for each in leftovers])}.
    fix: Delete it.
    rewrite:
      - each: each in leftovers if not each.kept_targets
        delete: each.node
      - each: each in leftovers if each.kept_targets
        replace: each.node
        with: "{[name.text for name in each.kept_targets]} = {[value.text for value in each.kept_values]}"
  - id: helper-parameters
    each: helper in (programs(target.main) if converting else []) if helper.is_helper
    let:
      before: first(old.node for old in programs(original_file) if old.name == helper.name)
      idle: >-
        [parameter for parameter in helper.node.parameters
         if is_read(parameter.name, before.field("body")) and not is_read(parameter.name, helper.node.field("body"))]
      uses: "[call for call in calls(target.main) if call.name == helper.name]"
    where: before != none and len(idle) > 0 and len(uses) > 0
    at: first(idle)
    evidence: "`{helper}` no longer reads {listed([parameter.name for parameter in idle])}."
    fix: Delete the parameter, and what is passed for it.
    rewrite_when: all(only_computes(inner, this.data) for call in uses for each in idle for inner in call.arg(each.name).calls)
    rewrite:
      - delete: idle
      - each: call in uses for parameter in idle for given in present([call.arg(parameter.name)])
        delete: given.parent if given.parent.kind == "keyword_argument" else given
  - id: core-count
    each: kernel in (kernels if converting else []) for parameter in kernel.node.parameters
    let:
      shared_by: >-
        [name for loop in original_of(kernel).loops if loop.start.uses("program_id")
         for name in loop.start.symbols + loop.step.symbols]
      given: "[argument_for(kernel, call, parameter.name) for call in launch_calls(kernel)]"
    where: >-
      not is_read(parameter.name, kernel.node.field("body")) and parameter.name in shared_by
      and len(given) > 0 and has_own_launches(kernel)
    at: parameter
    evidence: "`{kernel}` asks for the number of programs, and no longer reads `{parameter.name}`."
    fix: Delete the parameter, and what is passed for it.
    # A decorator or a grid may still ask for it by name.
    rewrite_when: >-
      not any(text.value == parameter.name for code in [target.main.root] + [call.function for call in launch_calls(kernel)]
              for text in code.find("(string) @text"))
      and not any(each.text.startswith("*") for call in launch_calls(kernel) for each in call.args)
    rewrite:
      - delete: parameter
      - each: each in present(given)
        delete: each.parent if each.parent.kind == "keyword_argument" else each
  - id: imports
    each: item in (imported_items(target.main) if converting else [])
    let:
      name: item.field("alias").text or item.text.split(".")[0]
    where: is_read(name, original_file) and not is_read(name, target.main)
    evidence: Nothing uses `{name}` any more.
    fix: Delete the import.
    rewrite:
      - delete: item
  - id: definitions
    each: defined in (globals_of(target.main) if converting else [])
    where: >-
      len(defined.mentions) == 1 and defined.name not in (wrapper_file.words or [])
      and any(old.name == defined.name and len(old.mentions) > 1 for old in globals_of(original_file))
      and (defined.node.kind == "function_definition" or not defined.node.find("(call) @call")
           or any(defined.node.contains(program.node) for program in programs(target.main)))
    evidence: Nothing uses `{defined.name}` any more.
    fix: Delete it.
    rewrite:
      - delete: defined.node

tests:
  - name: a pointer that a helper no longer reads
    converting: true
    source: |
      @triton.jit
      def piece(ptr, start, spare, x_desc):  # expect: warn
          return x_desc.load([start])

      @triton.jit
      def k(x_ptr, N, B: tl.constexpr):
          x_desc = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
          x_desc.store([0], piece(x_ptr + 1, B, 0, x_desc=x_desc))
    files:
      original.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def piece(ptr, start, spare):
            return tl.load(ptr + start)
    after: [["piece(ptr, start", "piece(start"], ["piece(x_ptr + 1, B", "piece(B"]]
  - name: what a descriptor replaced, also round a loop and in part of a tuple
    converting: true
    source: |
      @triton.jit
      def k(x_ptr, out_ptr, N, stride, B: tl.constexpr):
          desc = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])

          # The first block's pointers.
          offs = tl.arange(0, B)  # expect: warn
          ptrs = x_ptr + offs.to(tl.int64) * stride

          total, mask = 0.0, offs < N
          for start in range(0, N, B):
              if B > 16:
                  total += tl.sum(desc.load([start]))
              else:
                  mask = offs < N - start
              # On to the next block.
              ptrs += B
          tl.store(out_ptr, total)
    after: |
      @triton.jit
      def k(x_ptr, out_ptr, N, stride, B: tl.constexpr):
          desc = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])

          total = 0.0
          for start in range(0, N, B):
              if B > 16:
                  total += tl.sum(desc.load([start]))
          tl.store(out_ptr, total)
  - name: effects stay, with what they need
    converting: true
    source: |
      @triton.jit
      def clear(ptr):
          tl.store(ptr, 0)
          return 1

      @triton.jit
      def k(x_ptr, N):
          ptr = x_ptr + N
          old = tl.atomic_add(ptr, 1)
          done = clear(x_ptr)
          seen = tl.load(x_ptr, volatile=True)
          other = mystery(N)
    after: []
  - name: a twin's old grid goes, and the original launcher is left alone
    converting: true
    sample: started
    files:
      wrapper.py: |
        import triton

        from . import original, spyre

        def negate(x, n):
            spare = n + 1
            original.negate_kernel[(triton.cdiv(n, 64),)](x, x, n, BLOCK=64)

        def negate_spyre(x, n):
            y = x
            y += 1
            size = x.numel()  # expect: warn
            grid = lambda meta: (triton.cdiv(size, meta["BLOCK"]),)
            spyre.negate_kernel[(32,)](x, x, n, BLOCK=64)
    after:
      - [wrapper.py, "    size = x.numel()\n    grid = lambda meta: (triton.cdiv(size, meta[\"BLOCK\"]),)\n", ""]
  - name: a number of cores that nothing reads
    converting: true
    files:
      original.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, N, SMS: tl.constexpr, spare):
            for row in range(tl.program_id(0), N, SMS):
                tl.store(x_ptr + row, 0.0)
      spyre.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, N, SMS: tl.constexpr, spare):  # expect: warn
            for row in range(tl.program_id(0), N, tl.num_programs(0)):
                tl.store(x_ptr + row, 0.0)
      wrapper.py: |
        from . import original, spyre

        def clear(x, n):
            original.k[(132,)](x, n, 132, 0)

        def clear_spyre(x, n):
            spyre.k[(32,)](x, n, 132, 0)
    after:
      - ["SMS: tl.constexpr, ", ""]
      - [wrapper.py, "[(32,)](x, n, 132, 0)", "[(32,)](x, n, 0)"]
  - name: an import and a helper that only the original needs
    converting: true
    files:
      original.py: |
        import math
        import os

        def sizes():
            return math.pi

        print(sizes())
      spyre.py: |
        import math
        import os

        def sizes():  # expect: warn
            return math.pi
    after: |
      import os
  - name: what is read late, after a jump, or in a handler stays
    converting: true
    sample: started
    files:
      wrapper.py: |
        from . import original, spyre

        def negate(x, n):
            original.negate_kernel[(n,)](x, x, n, BLOCK=1)

        def negate_spyre(x, n):
            grid = lambda meta: (count,)
            count = 32
            block = 0
            for size in [64, 32]:
                block = size
                if n > size:
                    break
                block = 1
            step = 1
            try:
                step = x.step()
            except AttributeError:
                pass
            with x.device:
                spyre.negate_kernel[grid](x, x, n * step, BLOCK=block)
    after: []
