"""A program against the released Python API. It runs in a folder that holds the examples and `answers.yaml`."""

import json
from pathlib import Path

import rulecheck
from rulecheck import Finding, Pack, Report, RulecheckError, RuleResult, Score, SectionResult

spyre = rulecheck.load_pack("spyre")
assert isinstance(spyre, Pack)
print(spyre.name, spyre.noun, spyre.scored, spyre.rules["padding"].severity, spyre.parameters["cores"].default)

for report in rulecheck.check(spyre, Path("examples/kernels"), parameters={"cores": 32}):
    assert isinstance(report, Report)
    assert isinstance(report.sections[0], SectionResult)
    print(report.pack, report.target, report.name, report.verdict, report.outcome, report.exit_status)
    for rule in report.rules:
        assert isinstance(rule, RuleResult)
        for finding in rule.findings if rule.id in ("padding", "no-gpu-hints") else ():
            assert isinstance(finding, Finding)
            print(" ", rule.id, rule.status, finding.severity, finding.path, finding.line, finding.column)

[too_large] = rulecheck.check(spyre, "examples/kernels/rms_norm", assume={"BLOCK": 1 << 22})
print({rule.id: rule.status for rule in too_large.rules}["tile-fits-scratchpad"])

[scored] = rulecheck.check(rulecheck.load_pack("pytorch-ice"), "examples/backend", answers="answers.yaml")
assert isinstance(scored.score, Score)
assert 0 < scored.score.percent < scored.score.ceiling
print([(rule.id, rule.points) for rule in scored.rules if rule.answered])

own = rulecheck.load_pack(Path("examples/packs/web-service"))
reports = rulecheck.check(own, "examples/service", parameters={"health_path": "/books"})
print([(rule.id, rule.status) for rule in reports[0].rules])
print(json.loads(rulecheck.render(reports, "json"))["reports"][0]["verdict"])
for format in ("text", "markdown", "sarif", "github", "junit", "html"):
    print(format, "app.py" in rulecheck.render(reports, format=format, packs=[own], colour=False))

try:
    rulecheck.load_pack("spire")
except RulecheckError as error:
    print("spyre" in str(error))
