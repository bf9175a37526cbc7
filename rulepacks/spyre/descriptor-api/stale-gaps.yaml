id: stale-gap
title: Every gap annotation is current
rationale: An annotation that no longer applies hides the next real gap, and keeps a workaround alive.
applies: for_spyre
skipped: the descriptor profile has no compiler gaps
each: comment in gap_comments
let:
  named: "[gap for gap in known_gaps if names_gap(comment, gap)]"
  # A gap that is open but unconfirmed may be annotated anywhere.
  can_go_stale: any(not is_open(gap) or is_demanded(gap) for gap in named)
  marks_an_open_gap: >-
    any(is_open(gap) and comment in comments_near(site.near) for gap in named for site in candidates(gap.id))
where: can_go_stale and not marks_an_open_gap
evidence: >-
  This comment names the gap "{first(first(named).data.names)}",
  {"which its statement does not hit" if is_open(first(named)) else "which the compiler has closed"}.
fix: Remove the comment, or move it to the statement that hits the gap.
# A comment that says something else first is for its author to edit.
rewrite_when: comment.text.matches(r"(?i)^#\s*\[gap\]")
rewrite:
  - delete: "[comment] + continuation_of(comment)"
examined: "{plural(sites, 'annotation')}"

tests:
  - name: the statement does not hit the gap
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          # [gap] offset base — the row is chosen at run time  # expect: fail
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
    says: 'does not hit'
  - name: it hits another gap
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          # [gap] reduce combiner — not lowered  # expect: fail
          # [gap] offset base — the row is chosen at run time
          x = tl.make_tensor_descriptor(x_ptr + M, [N], [1], [B])
  - name: an unconfirmed gap is never stale
    sample: slab
    edit: [['out.store([0, 0], flat)', 'out.store([0, 0], flat)  # [gap] rank-reduced store — as the authors write it']]
    status: PASS
  - name: a cast that may or may not change the indices
    sample: lookup
    edit: [['ids.load([0]), 0)', 'ids.load([0]).to(tl.int32), 0)  # [gap] gather indices — they may be 64 bits wide']]
    status: PASS
  - name: indices that are loaded as they are
    sample: lookup
    edit: [['ids.load([0]), 0)', 'ids.load([0]), 0)  # [gap] gather indices — once computed  # expect: fail']]
  - name: a current annotation, stacked on one that the pack does not know
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          # [gap] offset base — the row is chosen at run time
          # [gap] atomic add — not lowered
          x = tl.make_tensor_descriptor(x_ptr + M, [N], [1], [B])
  - name: the descriptor profile has no gaps
    sample: row_sum
    files:
      tensor_descriptor.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, M, N, B: tl.constexpr):
            # [gap] offset base — the row is chosen at run time
            x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
    set: {profile: descriptor}
    status: N/A
  - name: the cure takes the whole annotation, and no other comment
    source: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          # [gap] offset base — the row is chosen
          # at run time.
          # The whole tensor.
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])  # [gap] reduce combiner — gone
    status: FAIL
    after: |
      @triton.jit
      def k(x_ptr, M, N, B: tl.constexpr):
          # The whole tensor.
          x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
