id: no-raw-pointers
title: Memory is touched only through descriptors
rationale: >-
  Spyre has no loads, stores or atomics by address. A site that hits a compiler gap stays in descriptor form.
# The calls as they are written, and what else the kernels reach: a pointer's methods, and helpers in other files.
each: call in unique(raw_calls + [access.node for access in raw_accesses])
let:
  access: first(access for access in raw_accesses if access.node == call)
  pointer: access.offsets[0]
  owner: first(kernel for kernel in kernels for window in kernel.windowing.windows if window.access.node == call)
  kind: >-
    "atomic" if call.name.startswith("atomic_")
    else "other" if not known(access) or access == none or pointer.doubt
    else "lookup" if any(value.kind == "load" and value.shape for value in pointer.origins)
    else "indexed" if any(value.kind == "load" for value in pointer.origins)
    else "row" if pointer.shape or access.value.shape or len(access.offsets) > 1 else "scalar"
  is_tritons_own: known(call.callee) and call.callee.matches(r"^triton\.")
  # A method of something unknown may be a descriptor's.
  is_on_a_pointer: pointer.kind != "unknown" or unknown(pointer.doubt)
where: is_tritons_own or is_on_a_pointer
evidence: "`{brief(call.text, 50)}` goes through a raw pointer. No comment excuses that."
fix: "{raw_advice(kind if known(kind) else 'other', access if known(access) else none)}"
# A kernel's windows share descriptors, sizes and the ranks of their tiles, so they are all converted at once.
rewrite_when: owner != none
rewrite:
  - when: len(descriptor_lines(owner)) > 0
    before: first_statement(owner.node)
    insert: "{as_paragraph(descriptor_lines(owner))}"
  - each: new in owner.windowing.names if new.node.text != "_"
    before: new.node
    insert: "{new.name} = {edited_copy(owner, new.node)}"
  - each: edit in descriptor_edits(owner) if edit.text
    replace: edit.node
    with: "{edit.text}"
  - each: edit in descriptor_edits(owner) if not edit.text
    delete: edit.node
  - each: size in owner.windowing.sizes
    add_parameter: owner.node
    with: "{size.name}"
    ahead_of: first_constant(owner).node
  - each: size in owner.windowing.sizes for passed in size.passed
    let:
      constant: first_constant(owner)
      by_position: first(passed.call.args[constant.place:]) if constant else none
    add_argument: passed.call
    with: "{passed.text if by_position else f'{size.name}={passed.text}'}"
    ahead_of: by_position or keyword_at(passed.call, constant.name)
  - each: size in owner.windowing.sizes for passed in size.passed if passed.premise
    before: passed.call
    insert: assert {passed.premise}, "one stride serves both tensors"
  - each: given in truth_arguments(owner)
    replace: given.node
    with: "{as_bytes(given.node, given.is_optional)}"
  - each: stride in open_strides(owner) if stride.can_copy and is_parameter(stride.passed)
    before: first_statement(stride.passed.call.function)
    insert: "{copying(stride.passed)}"
  - each: stride in open_strides(owner) if stride.can_copy and not is_parameter(stride.passed)
    after: stride.passed.tensor.definitions[0]
    insert: "{copying(stride.passed)}"
  - each: stride in open_strides(owner) if not stride.can_copy
    before: stride.passed.call
    insert: 'assert {unit_test(stride.passed, "==")}, "a descriptor needs a contiguous last axis"'
  - each: window in owner.windowing.windows if window.access.callers for handed in handed_over(owner, window)
    add_parameter: window.access.node.function
    with: "{handed.name}"
  - each: window in owner.windowing.windows if window.access.callers for handed in handed_over(owner, window)
    add_argument: window.access.callers[0]
    with: "{handed.name}={handed.text}"
examined: no raw load, store or atomic

tests:
  - name: no comment excuses a raw access
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          # [gap] scalar load — too narrow for a descriptor
          value = tl.load(x_ptr)  # expect: fail
          tl.store(x_ptr + 1, value)  # expect: fail
    says: "A single value: describe `x_ptr` as a vector"
  - name: a row
    sample: masked_sum
    edit: [["tl.store(out_ptr, total)", "pass"], ["other=0.0)", "other=0.0)  # expect: fail"]]
    says: "A row or a tile: describe `x_ptr`"
  - name: a lookup
    sample: lookup
    edit: [['table.gather(ids.load([0]), 0)', 'tl.load(table_ptr + ids.load([0])[:, None] * D + tl.arange(0, BD))  # expect: fail']]
    says: ["A lookup: describe `table_ptr`", "`gather`"]
  - name: a row that one loaded index picks
    sample: lookup
    edit: [['out.store([0, 0], rows)', 'tl.store(out_ptr + tl.load(ids_ptr) * D + tl.arange(0, BD), 0.0)']]
    status: FAIL
    says: ["A lookup by one index: describe `out_ptr`", "`scatter`"]
  - name: an atomic
    sample: lookup
    edit: [['out.store([0, 0], rows)', 'tl.atomic_max(out_ptr, 1.0)  # expect: fail']]
    says: "An atomic"
  - name: a method of a pointer
    sample: lookup
    edit: [['out.store([0, 0], rows)', '(out_ptr + 1).atomic_add(1.0)  # expect: fail']]
  - name: a method of a name that nothing binds
    sample: lookup
    edit: [['out.store(', 'lost.store(']]
    status: UNKNOWN
  - name: a descriptor's own atomic
    sample: lookup
    edit: [['out.store(', 'out.atomic_add(']]
    status: PASS
  - name: nor does the descriptor profile
    sample: row_sum
    files:
      tensor_descriptor.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, M, N, B: tl.constexpr):
            tl.store(x_ptr, 0)  # expect: fail
    set: {profile: descriptor}
  - name: descriptor methods of the same names, beside an original that uses pointers
    sample: row_sum
  - name: the cure describes each tensor once, and names the start of a block
    source: |
      @triton.jit
      def k(x_ptr, y_ptr, n, B: tl.constexpr):
          cols = tl.program_id(0) * B + tl.arange(0, B)
          x = tl.load(x_ptr + cols, mask=cols < n, other=1.0)  # expect: fail
          tl.store(y_ptr + cols, x * 2, mask=cols < n)  # expect: fail
    after: |
      @triton.jit
      def k(x_ptr, y_ptr, n, B: tl.constexpr):
          x_desc = tl.make_tensor_descriptor(x_ptr, shape=[n], strides=[1], block_shape=[B])
          y_desc = tl.make_tensor_descriptor(y_ptr, shape=[n], strides=[1], block_shape=[B])

          col_start = tl.program_id(0) * B
          cols = col_start + tl.arange(0, B)
          x = tl.where(cols < n, x_desc.load([col_start]), 1.0)
          y_desc.store([col_start], (x * 2).to(y_desc.dtype))
  - name: a store whose mask carries meaning has no cure, nor has a single value
    source: |
      @triton.jit
      def k(x_ptr, n, B: tl.constexpr):
          cols = tl.arange(0, B)
          value = tl.load(x_ptr)  # expect: fail
          tl.store(x_ptr + cols, value, mask=(cols < n) & (cols % 2 == 0))  # expect: fail
    after: []
