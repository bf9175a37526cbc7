id: no-raw-pointers
title: Memory is touched only through descriptors
rationale: >-
  Spyre has no loads, stores or atomics by address. A site that hits a compiler gap stays in descriptor form.
# The calls as they are written, and what else the kernels reach: a pointer's methods, and helpers in other files.
each: >-
  call in unique([call for call in calls(target.main) if call.callee.matches(r"^triton\.language\.(load|store|atomic_\w+)$")]
                 + [access.node for access in raw_accesses])
let:
  access: first(access for access in raw_accesses if access.node == call)
  pointer: access.offsets[0]
  kind: >-
    "atomic" if call.name.startswith("atomic_")
    else "other" if not known(access) or access == none or pointer.doubt
    else "lookup" if any(value.kind == "load" and value.shape for value in pointer.origins)
    else "indexed" if any(value.kind == "load" for value in pointer.origins)
    else "row" if pointer.shape or access.value.shape or len(access.offsets) > 1 else "scalar"
# A method of something unknown may be a descriptor's.
where: known(call.callee) and call.callee.matches(r"^triton\.") or pointer.kind != "unknown" or unknown(pointer.doubt)
evidence: "`{brief(call.text, 50)}` goes through a raw pointer. No comment excuses that."
fix: "{raw_advice(kind if known(kind) else 'other', access if known(access) else none)}"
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
