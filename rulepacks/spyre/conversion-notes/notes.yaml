id: notes-current
title: The conversion notes describe this conversion
severity: warn
rationale: >-
  The notes tell the next reader what changed and why. They are stale when they omit an added parameter or a gap, or
  name something that is gone. File times say nothing, and are not used.
data:
  # Words after which a name is another kernel's.
  refers_elsewhere: [see, see also, cf, compare, like, unlike, than, mirrors, follows, as in, as for, as with, as does,
    based on, modelled on, modeled on, taken from, copied from, adapted from, borrowed from, shared with, sibling]
  likens: [same, similar, identical, analogous]
let:
  file: target.file("conversion-notes.md")
  wanted: '"Spyre-aware conversion" if for_spyre else "descriptor"'
  title: wanted if for_spyre else "Tensor descriptor conversion"
  section: first(heading for heading in headings(file) if plain_words(wanted) in plain_words(heading.title))
  words: section.body.find_all(r"\w+")
checks:
  - id: missing
    where: section == none
    at: file
    evidence: '{f"conversion-notes.md has no heading with \"{wanted}\"" if file else "There is no conversion-notes.md"}.'
    fix: Write what changed, and why, under a heading such as `## {title}`.
    rewrite:
      - when: file == none
        append: conversion-notes.md
        with: "# {target.name}\n\n## {title}\n\n{conversion_notes}"
      - when: file != none
        append: conversion-notes.md
        let:
          gap: '"" if file.text.endswith("\n\n") else "\n"'
        with: "{gap}## {title}\n\n{conversion_notes}"
  - id: added-parameters
    let:
      unmentioned: >-
        unique([parameter.name for kernel in kernels for parameter in kernel.parameters if parameter.name not in words
                if not any(other.name == parameter.name for original in originals for other in original.parameters)])
    where: section and originals and unmentioned
    at: section
    evidence: The notes do not mention {listed(unmentioned)}, which the conversion added.
    fix: Say why each was added.
  - id: gaps
    let:
      names: unique([gap_name(comment) for comment in gap_comments])
      omitted: "[name for name in names if plain_words(name) not in plain_words(section.body)]"
      # Notes that name no gap may still describe them all in words of their own. "No gaps" does not.
      paraphrased: >-
        omitted == names and section.body.matches(r"(?i)\bgaps?\b")
        and not section.body.matches(r"(?i)\b(no|without)\W+(\w+\W+){0,2}gaps?\b|\bgaps?\W+none\b")
    where: section and omitted and not paraphrased
    at: section
    evidence: The notes do not mention the kernel's `# [gap]` for {listed(omitted)}.
    fix: List each gap and where it is.
  - id: lost-identifier
    each: code in section.code if code.text.matches(r"^[A-Za-z_]\w*(\(\))?$")
    let:
      name: code.text.removesuffix("()")
      lead_in: >-
        "|".join(this.data.refers_elsewhere + [word + r"\b[^.;`]* (as|to)( in| for)?" for word in this.data.likens])
      neighbour: target.file(f"../{name}/original.py")
      is_a_neighbour: known(neighbour) and neighbour != none
      is_referred_to: >-
        " ".join(section.body.split()).matches(
          r"(?i)\b(" + lead_in + r")\W+(the )?(kernel )?(`\w+`,? (and |or )?)*`" + name + r"(\(\))?`")
      is_another_kernel: name != name.upper() and (is_a_neighbour or is_referred_to)
      is_in_the_code: name == target.name or any(name in other.words for other in target.files(language="python"))
      is_tritons: f"triton.language.{name}" in tables.operations or name in tables.types
    where: not (is_in_the_code or is_tritons or is_another_kernel)
    evidence: The notes name `{name}`, which no file of this kernel has.
    fix: Bring the notes up to date.
examined: the section names every added parameter and gap, and nothing that is gone

tests:
  - name: no file
    sample: row_sum
    delete: conversion-notes.md
    status: WARN
    says: 'There is no conversion-notes.md'
    after:
      conversion-notes.md: |
        # example

        ## Spyre-aware conversion

        - Each program takes a contiguous share of the work items, in the loop over
          `range(start, tl.minimum(start + share, bands))`. The grid is fixed, at 32.
        - `x_desc` describes `x_ptr` with the shape `[M, N]` and the strides `[N, 1]`, in blocks of `[BM, BN]`.
        - `out_desc` describes `out_ptr` with the shape `[M]` and the strides `[1]`, in blocks of `[BM]`.
        - Unlike a pointer, a descriptor in stock Triton takes no truth values, and must start on a multiple of 16 bytes. A step
          of `N` elements must be such a multiple too.
        - `M` is a new parameter, for the shape of `x_desc` and `out_desc`, and for the number of work items.
        - `BM` is a new parameter, for a block, and for the number of work items. The launch passes `16`.
        - There are no masks: each descriptor's shape bounds its loads and stores.
  - name: the cure keeps earlier notes, and says what is left to do
    sample: started
    files: {conversion-notes.md: "# Negation\n"}
    status: WARN
    after:
      conversion-notes.md: |
        # Negation

        ## Spyre-aware conversion

        - No loop shares the work among the programs.
        - No launcher for it was found.
        - Raw pointers still reach `x_ptr` and `out_ptr`.
        - Accesses to `x_ptr` and `out_ptr` keep their masks.

        ### Still needs judgement

        - grid-fits-32-cores, at spyre.py:6. `tl.program_id(0)` picks the tile of `x_ptr` directly, so 32 programs cover only 32
          tiles.
        - no-raw-pointers, at spyre.py:7. `tl.store(out_ptr + offs, -tl.load(x_ptr + offs, m…` goes through a raw pointer. No
          comment excuses that.
  - name: a select on data is no mask
    source: |
      @triton.jit
      def k(x_ptr, N, B: tl.constexpr):
          desc = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
          x = tl.where(tl.arange(0, B) < N, desc.load([0]), 1.0)
          desc.store([0], tl.where(x > 0, x, 0.0))
    set: {require_original: false}
    status: WARN
    after:
      conversion-notes.md: |
        # example

        ## Spyre-aware conversion

        - No loop shares the work among the programs.
        - No launcher for it was found.
        - `desc` describes `x_ptr` with the shape `[N]` and the strides `[1]`, in blocks of `[B]`.
        - Unlike a pointer, a descriptor in stock Triton takes no truth values, and must start on a multiple of 16 bytes.
        - A select on `tl.arange(0, B) < N` masks lanes by their position.

        ### Still needs judgement

        - runtime-arg-agnostic, at spyre.py:6. One tile of `B` at offset 0 stands for all of `N`, which is known only at run
          time. Elements past `B` are never touched.
        - no-races, at spyre.py:6. With N=3, B=4 and 32 programs, program 1 writes `x_ptr[0]`, and program 0 reads it (line 6)
          (3 elements in all).
  - name: no section
    sample: row_sum
    edit: [[conversion-notes.md, '## Spyre-aware conversion', '## Changes']]
    status: WARN
    says: 'has no heading'
  - name: an added parameter is omitted
    sample: row_sum
    edit:
      - [conversion-notes.md, '`BM` of ', '']
      - [conversion-notes.md, '## Spyre-aware conversion', '## Spyre-aware conversion  # expect: warn']
    says: '`BM`'
  - name: a gap is omitted
    sample: row_sum
    edit:
      - ['    bands =', "    # [gap] atomic add — not lowered\n    bands ="]
      - [conversion-notes.md, '## Spyre-aware conversion', '## Spyre-aware conversion  # expect: warn']
    says: '`atomic add`'
  - name: a gap is denied
    sample: row_sum
    edit:
      - ['    bands =', "    # [gap] atomic add — not lowered\n    bands ="]
      - [conversion-notes.md, 'rows.', 'rows. There are no compiler gaps.']
      - [conversion-notes.md, '## Spyre-aware conversion', '## Spyre-aware conversion  # expect: warn']
  - name: a name that is gone
    sample: row_sum
    edit: [[conversion-notes.md, 'rows.', 'rows, `TILE` at a time.  # expect: warn']]
    says: '`TILE`'
  - name: other kernels
    sample: row_sum
    edit: [[conversion-notes.md, 'rows.', "rows. It has the same loop\nas `softmax`; see `layer_norm` and `rms_norm`."]]
  - name: a name that is gone, beside another kernel's
    sample: row_sum
    edit: [[conversion-notes.md, 'rows.', "rows. Like `softmax`, it takes the width as `n_cols`.  # expect: warn"]]
    says: '`n_cols`'
  - name: a named gap, and an old name in another section
    sample: row_sum
    edit:
      - ['    bands =', "    # [gap] atomic add — not lowered\n    bands ="]
      - [conversion-notes.md, 'rows.', "rows. The atomic add does not lower.\n\n## History\n\n`TILE` is gone."]
  - name: the descriptor profile looks for its own heading
    sample: row_sum
    files:
      tensor_descriptor.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, M, N, B: tl.constexpr):
            x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
    set: {profile: descriptor}
    status: WARN
    says: '"descriptor"'
  - name: and accepts any that has the word
    sample: row_sum
    files:
      tensor_descriptor.py: |
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, M, N, BM: tl.constexpr, BN: tl.constexpr):
            x = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [BM, BN])
    edit: [[conversion-notes.md, '## Spyre-aware conversion', '## Move to descriptors']]
    set: {profile: descriptor}
  - name: a fixture needs no notes
    sample: fixture
    status: N/A
