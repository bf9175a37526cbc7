id: bounded-dependencies
title: Every dependency has a lowest version
rationale: With none, an installer may keep a release that lacks security fixes.
applies: target.file("pyproject.toml") != none
skipped: there is no pyproject.toml
each: item in data(target.file("pyproject.toml")).get("project", "dependencies").children
let:
  needed: requirement(item.value, item)
where: needed != none and needed.lower == none and needed.exact == none
evidence: any version of `{needed.name}` will do
fix: Write `{needed.name}>=VERSION`.
examined: "{plural(sites, 'requirement')}"
tests:
  - name: a bare name
    files:
      pyproject.toml: |
        [project]
        dependencies = [
          "flask>=3",
          "requests",  # expect: fail
        ]
  - name: a bound and a pin
    files:
      pyproject.toml: |
        [project]
        dependencies = ["flask>=3", "requests==2.32.3"]
