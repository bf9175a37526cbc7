id: upstream-covered
title: Upstream documents nothing that the pack lacks
severity: warn
rationale: >-
  The compiler moves on. An invariant file or a rejected pattern in upstream's documentation that no rule covers may
  be a defect that this review cannot see. A rule claims one by its id, or under `data.covers`.
applies: param.kb != none
skipped: >-
  nothing was consulted (see --set kb=DIR). The pack's facts date from {tables.facts.date}: {tables.facts.sources}
let:
  covered: >-
    [plain_words(name) for each in rules for name in [each.id] + (each.data.covers or [])]
checks:
  - id: invariants
    each: file in target.files_under(param.kb, "**/invariants/*.md") if file.name.lower() not in ["readme.md", "index.md"]
    where: plain_words(file.name.removesuffix(".md")) not in covered
    evidence: No rule covers the invariant in {file.name}.
    fix: Add a rule to `invariants/`, and name the file under its `data.covers`.
  - id: rejected-patterns
    each: >-
      file in target.files_under(param.kb, "**/patterns/*.md") for heading in headings(file)
      if "rejected" in heading.parent.title.lower() and heading.parent.level > 1 and not heading.parent.title.matches("_")
      or heading.title.lower().strip(":") == "rejected" and not any(other.parent == heading for other in headings(file))
    let:
      topic: heading.parent if heading.title.lower().strip(":") == "rejected" else heading.parent.parent
      name: first(heading.title.find_all(r"\w[\w -]*")) if heading.parent != topic else topic.title
    where: plain_words(name) not in covered and plain_words(f"{topic}/{name}") not in covered
    evidence: No rule covers the rejected pattern `{name}`{f" of `{topic}`" if topic else ""}.
    fix: Add a gap file to `compiler-patterns/`, and name the pattern under its `data.covers`.
examined: every invariant and rejected pattern in {param.kb} is covered by a rule
