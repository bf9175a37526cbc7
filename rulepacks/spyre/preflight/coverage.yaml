id: upstream-covered
title: A rule covers each invariant and rejected pattern that upstream documents
severity: warn
rationale: >-
  The compiler moves on. An invariant file or a rejected pattern in upstream's documentation that no rule covers may
  be a defect that this review cannot see. A rule claims one by its id, or under `data.covers`.
applies: param.kb != none
skipped: >-
  nothing was consulted (see --set kb=DIR). The pack's facts date from {tables.facts.date}: {tables.facts.sources}
let:
  covered: "[plain_words(name) for each in rules for name in [each.id] + (each.data.covers or [])]"
  invariants: >-
    [file for file in target.files_under(param.kb, "**/invariants/*.md") if file.name.lower() not in ["readme.md", "index.md"]]
  pages: target.files_under(param.kb, "**/patterns/*.md")
  outline: "[heading for page in pages for heading in headings(page)]"
  rejected: '[heading for heading in outline if heading.title.matches(r"(?i)^\W*rejected\b")]'
  patterns: "[heading for heading in outline if heading.parent in rejected]"
checks:
  - id: nothing-to-read
    where: not invariants and not pages
    evidence: "{param.kb} has no `invariants/*.md` and no `patterns/*.md`, so nothing was consulted."
    fix: Point `kb` at the folder that holds upstream's documentation.
  - id: invariants
    each: file in invariants
    where: plain_words(file.name.removesuffix(".md")) not in covered
    evidence: No rule covers the invariant in {file.name}.
    fix: Add a rule to `invariants/`, and name the file under its `data.covers`.
  # A page reads "## topic", "### Rejected", "#### pattern". A rule may claim the pattern, or "topic/pattern".
  - id: rejected-patterns
    each: pattern in patterns
    let:
      topic: pattern.parent.parent
      name: first(pattern.title.find_all(r"\w[\w -]*")) or pattern.title
    where: plain_words(name) not in covered and plain_words(f"{topic}/{name}") not in covered
    evidence: No rule covers the rejected pattern `{name}`{f" of `{topic}`" if topic else ""}.
    fix: Add a gap file to `compiler-patterns/`, and name the pattern under its `data.covers`.
  # With no headings under "Rejected", the topic is the pattern.
  - id: rejected-topics
    each: heading in rejected if not any(pattern.parent == heading for pattern in patterns)
    let:
      topic: str(heading.parent or heading)
    where: plain_words(topic) not in covered
    evidence: No rule covers what is rejected under `{topic}`.
    fix: Add a gap file to `compiler-patterns/`, and name the topic under its `data.covers`.
examined: every invariant and rejected pattern in {param.kb} is covered by a rule

tests:
  - name: no checkout
    sample: row_sum
    status: N/A
    says: 'nothing was consulted'
  - name: a folder with no documentation
    sample: row_sum
    files:
      docs/other.md: |
        # Other
    set: {kb: docs}
    status: WARN
    says: 'nothing was consulted'
  - name: a new invariant
    sample: row_sum
    files:
      docs/invariants/no-recursion.md: |
        # No recursion  # expect: warn
    set: {kb: docs}
  - name: a new rejected pattern
    sample: row_sum
    files:
      docs/patterns/compute.md: |
        ## scan
        ### Rejected
        #### ❌ `test_scan_fails`  # expect: warn
    set: {kb: docs}
    says: '`test_scan_fails` of `scan`'
  - name: a rejection in prose
    sample: row_sum
    files:
      docs/patterns/compute.md: |
        ## scan
        ### Rejected  # expect: warn
        Scans do not lower.
    set: {kb: docs}
    says: 'under `scan`'
  - name: covered entries, an index, and a supported pattern with a misleading name
    sample: row_sum
    files:
      docs/invariants/README.md: |
        # Invariants
      docs/invariants/grid-fits-32-cores.md: |
        # Grid
      docs/patterns/compute.md: |
        ## dot
        ### Supported
        #### ✅ `test_once_rejected`
        ### Rejected
        #### ❌ `test_dot_4d_rejected`
    set: {kb: docs}
