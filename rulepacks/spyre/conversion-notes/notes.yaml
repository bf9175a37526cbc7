id: notes-current
title: The conversion notes describe this conversion
severity: warn
rationale: >-
  The notes tell the next reader what changed and why. They are stale when they omit an added parameter or a gap, or
  name something that is gone. File times say nothing, and are not used.
let:
  file: target.file("conversion-notes.md")
  wanted: '"Spyre-aware conversion" if for_spyre else "descriptor"'
  section: first(heading for heading in headings(file) if plain_words(wanted) in plain_words(heading.title))
  words: section.body.find_all(r"\w+")
checks:
  - id: missing
    where: section == none
    at: file
    evidence: '{f"conversion-notes.md has no heading with \"{wanted}\"" if file else "There is no conversion-notes.md"}.'
    fix: Write what changed, and why, under a heading such as `## {wanted if for_spyre else "Tensor descriptor conversion"}`.
  - id: added-parameters
    let:
      added: >-
        unique([parameter.name for kernel in kernels for parameter in kernel.parameters if parameter.name not in words
                if not any(other.name == parameter.name for original in originals for other in original.parameters)])
    where: section and originals and added
    at: section
    evidence: The notes do not mention {listed(added)}, which the conversion added.
    fix: Say why each was added.
  - id: gaps
    let:
      omitted: >-
        unique([gap_name(comment) for comment in gap_comments
                if plain_words(gap_name(comment)) not in plain_words(section.body)])
    where: section and omitted and (len(omitted) < len(unique([gap_name(c) for c in gap_comments])) or not section.body.matches(r"(?i)\bgaps?\b"))
    at: section
    evidence: The notes do not mention the kernel's `# [gap]` for {listed(omitted)}.
    fix: List each gap and where it is.
  - id: lost-identifier
    each: code in section.code if code.text.matches(r"^[A-Za-z_]\w*(\(\))?$")
    let:
      name: code.text.removesuffix("()")
    where: >-
      name != target.name and not any(name in other.words for other in target.files("*.py"))
      and f"triton.language.{name}" not in tables.operations and name not in tables.types
    evidence: The notes name `{name}`, which no file of this kernel has.
    fix: Bring the notes up to date.
examined: the section names every added parameter and gap, and nothing that is gone
