id: true-comments
title: Comments and docstrings no longer describe the GPU kernel
severity: warn
rationale: They were copied with the code, and some of what they say stops being true as it changes.
data:
  # What the original calls a program is now one turn of the distribution loop.
  program: '(?i)(?<![`\w-])(?<!persistent )((?:triton )?(?:program(?: instance| id)?|thread ?block|CTA)s?)(?![`\w-])'
  # A clause about masks, to the end of its sentence, and a sentence that is about nothing else.
  mask_clause: '((?:, (?:and )?(?:\w+ (?:an? |the )?)?| (?:with|using) (?:an? |the )?)mask(?:[^.\n]|\.(?=\w)|\n[ \t]*# (?=[a-z]))*)'
  mask_sentence: '(?i)^#\s*(\w+ (an? |the )?)?mask'
  device: '\b((?:on|for) (?:(?:an?|the) )?GPUs?)\b'
  pointers: '(?i)\b(pointers?|ptrs)\b'
  directives: '(?i)\[(gap|non-portable)\]|rulecheck|noqa|copyright|licen[sc]e'
let:
  inherited: >-
    [each for each in prose_in(target.main) if not each.text.matches(this.data.directives)
     if " ".join(each.text.split()) in [" ".join(old.text.split()) for old in prose_in(original_file)]]
    if converting else []
checks:
  - id: gone-code
    each: >-
      program in (programs(target.main) if converting else []) for comment in inherited
      if comment.kind == "comment" and program.node.contains(comment)
      if comment.line > program.node.field("parameters").end_line
    let:
      vanished: >-
        [name.text for old in programs(original_file) if old.name == program.name
         for name in old.node.find("(assignment left: (identifier) @name)")
         if not any(each.text == name.text for each in program.node.find("(identifier) @name"))]
      # A plain word such as "row" may well be English.
      names_one: >-
        any(f"`{name}`" in comment.text or "_" in name and name in comment.text.find_all(r"\w+") for name in vanished)
      is_about_pointers: >-
        comment.text.matches(this.data.pointers) and len(vanished) > 0
        and all(access.descriptor != none for kernel in kernels for access in kernel.accesses)
      sentence: sentence_of(comment)
      is_about_masks: comment.text.matches(this.data.mask_sentence) and has_lost_its_masks(program)
    where: (names_one or is_about_pointers or is_about_masks) and all(each in inherited for each in sentence)
    at: comment
    evidence: This comment is about code that is gone.
    fix: Delete it.
    rewrite:
      - delete: sentence
  - id: masks
    each: >-
      program in (programs(target.main) if converting else []) if has_lost_its_masks(program)
      for clause in target.main.search(this.data.mask_clause) if program.node.contains(clause)
    let:
      comment: first(each for each in inherited if each.kind == "comment" and each.line == clause.line)
    where: comment != none and clause.text.split("\n")[0] in comment.text and not comment.text.matches(this.data.mask_sentence)
    at: clause
    evidence: This speaks of a mask that is gone.
    fix: Delete the clause.
    rewrite:
      - delete: clause
  - id: programs
    let:
      is_shared: all(any(loop.start.uses("program_id") for loop in kernel.loops) for kernel in kernels)
      was_shared: any(loop.start.uses("program_id") for original in originals for loop in original.loops)
      in_twins: >-
        [each for each in prose_in(wrapper_file) if any(twin.node.contains(each) for twin in twin_launchers)]
      # A comment outside the functions may be a licence, which has another program in mind.
      stale: >-
        words_in([each for each in inherited + in_twins if each.kind == "string" or each.function], this.data.program)
    where: converting and len(stale) > 0 and is_shared and not was_shared
    at: first(stale)
    evidence: What this calls a program is now a work item, of which a program takes several.
    fix: Say "work item".
    rewrite:
      - each: words in stale
        let:
          opening: '"Work" if words.text.matches("^(Program|Thread)") else "work"'
        replace: words
        with: "{opening} {'items' if words.text.endswith('s') else 'item'}"
  - id: device
    let:
      stale: >-
        words_in([each for each in inherited if each.kind == "string" and each.function == none], this.data.device)
    where: len(stale) > 0
    at: first(stale)
    evidence: The file says that it is for a GPU.
    fix: Say that it is for Spyre.
    rewrite:
      - each: words in stale
        replace: words
        with: "{words.text.split()[0]} Spyre"

tests:
  - name: sentences about what is gone
    converting: true
    files:
      original.py: |
        """Clears rows on a GPU."""
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr,  # A pointer to the rows.
              N, B: tl.constexpr):
            """One program per block."""
            # Clear a row.
            # We walk `ptrs`
            # along it.
            row = tl.program_id(0)
            ptrs = x_ptr + row * B + tl.arange(0, B)
            tl.store(ptrs, 0.0)
      spyre.py: |
        """Clears rows on a GPU."""  # expect: warn
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr,  # A pointer to the rows.
              N, B: tl.constexpr):
            """One program per block."""  # expect: warn
            desc = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
            # Each program takes its turn.
            for item in range(tl.program_id(0), tl.cdiv(N, B), tl.num_programs(0)):
                # Clear a row.
                # We walk `ptrs`  # expect: warn
                # along it.
                desc.store([item * B], tl.zeros([B], tl.float32))
    after:
      - [on a GPU, on Spyre]
      - [One program, One work item]
      - ["        # We walk `ptrs`\n        # along it.\n", ""]
  - name: masks that are gone, and other words for a program
    converting: true
    files:
      original.py: |
        # This program is free software.
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, N, B: tl.constexpr):
            # Map the program id to a block. Programs never overlap.
            offs = tl.program_id(0) * B + tl.arange(0, B)
            # Mask the tail.
            # Clear the block, masking out what lies
            # past the end. Nothing is read.
            tl.store(x_ptr + offs, 0.0, mask=offs < N)
      spyre.py: |
        # This program is free software.
        import triton
        import triton.language as tl

        @triton.jit
        def k(x_ptr, N, B: tl.constexpr):
            desc = tl.make_tensor_descriptor(x_ptr, [N], [1], [B])
            # Map the program id to a block. Programs never overlap.
            for item in range(tl.program_id(0), tl.cdiv(N, B), tl.num_programs(0)):
                # Mask the tail.
                # Clear the block, masking out what lies
                # past the end. Nothing is read.
                desc.store([item * B], tl.zeros([B], tl.float32))
    status: WARN
    after:
      - [the program id to a block. Programs, the work item to a block. Work items]
      - ["        # Mask the tail.\n", ""]
      - [", masking out what lies\n        # past the end", ""]
  - name: what is still true stays
    converting: true
    sample: started
    edit:
      - ["    offs =", "    # One program per block of pointers.\n    offs ="]
      - [original.py, "    offs =", "    # One program per block of pointers.\n    offs ="]
    after: []
