"""Whichever limit is hit, a known defect never passes, and the answer names the limit.

Each row is a target with a defect that a rule finds. Its limit is then lowered until the target passes it.
A new limit in dsl/limits.py needs a row.
"""

import json
import shutil
from typing import NamedTuple

import pytest
from conftest import MANIFEST, write

from rulecheck.dsl import limits


class Defect(NamedTuple):
    files: dict
    # The keys of a rule, or the id of a rule of the Spyre pack.
    rule: dict | str
    archived: bool = False
    template: str | None = None


def where(condition, files=None, **others):
    return Defect(files or {"a.py": ""}, {"where": condition}, **others)


def call_of(name, source, **modules):
    rule = {"query": "(call) @call", "where": f'call.callee == "{name}"'}
    return Defect({"a.py": source} | {f"{module}.py": text for module, text in modules.items()}, rule)


def overflow(body="", launcher="kernel[(32,)](x, BLOCK=4194304)", extent="BLOCK", helper=""):
    """A kernel whose one tile is larger than the scratchpad."""
    lines = [
        *("import triton", "import triton.language as tl", *(["@triton.jit", helper] if helper else [])),
        *("@triton.jit", "def kernel(x_ptr, BLOCK: tl.constexpr):"),
        *(f"    {line}" for line in body.splitlines()),
        f"    tile = tl.zeros([{extent}], tl.float32)",
        "    tl.store(x_ptr, tl.sum(tile))",
        "def launch(x):",
        *(f"    {line}" for line in launcher.splitlines()),
    ]
    return Defect({"spyre.py": "\n".join(lines) + "\n"}, "tile-fits-scratchpad")


EVAL = call_of("eval", "# one\n# two\n# three\nif x:\n  if y:\n    if z:\n      eval(text)\n")
SLOW = where("len([a for a in range(300) for b in range(300) for c in range(5)]) > 0")
RACE = overflow("tl.store(x_ptr + 1, tl.program_id(0))", "kernel[(32,)](x, BLOCK=16)")._replace(rule="no-races")
CODE = "codebase(target.files())"
HELPERS = {
    "helpers.py": "def draw():\n    seed()\n",
    "test_a.py": "import helpers\ndef test_a():\n    helpers.draw()\n",
}

# The limit, its lowered value, the words that show it was hit, and the defect.
ROWS = [
    ("FILE_BYTES", 500, "larger than the limit", call_of("eval", "x = 1\n" * 100 + "eval(x)")),
    ("PYTHON_BYTES", 10, "for Python", EVAL),
    ("COMMENT_LINES", 1, "comment lines", EVAL),
    ("LINE_BYTES", 10, "a line longer", EVAL),
    ("INDENT_LEVELS", 2, "limit of 2 levels", EVAL),
    ("PARSE_SECONDS", -1, "parsing it passed", EVAL),
    ("QUERY_SECONDS", -1, "the query passed", call_of("eval", "f(1)\n" * 200 + "eval(x)")),
    ("ARCHIVE_BYTES", 10, "unpacks to more", EVAL._replace(archived=True)),
    ("ARCHIVE_FILES", 0, "unpacks to more", EVAL._replace(archived=True)),
    ("DOCUMENT_DEPTH", 6, "nested deeper", where('data(target.file("a.yaml"))', {"a.yaml": "[[[[[[[[a]]]]]]]]"})),
    ("DOCUMENT_VALUES", 40, "40 values", where('data(target.file("a.yaml"))', {"a.yaml": "- 1\n" * 50})),
    ("EXPRESSION_DEPTH", 3, "nested deeper", where("[[[[[[1]]]]]]")),
    ("EXPRESSION_STEPS", 5, "5 expression steps", where("any(n == 9 for n in range(10))")),
    ("VALUE_LENGTH", 500, "500 items", where("999 in range(1000)")),
    ("INTEGER_BITS", 8, "8 bits", where("30 * 30 > 0")),
    ("REGEX_LENGTH", 5, "the repeats in", where('"qqqqqqq".matches("q{7}")')),
    ("REGEX_SECONDS", 1e-9, "for a pattern", where('"aaaaaaaaaaaaaaaaaaaab".matches("^(a|aa)+$|b")')),
    ("MEMORY_BYTES", -(1 << 20), "MiB of memory", SLOW),
    ("RULE_SECONDS", 0.001, "limit of 0.001 s", SLOW),
    ("TARGET_SECONDS", -1, "the review of this target", EVAL),
    (
        "TEMPLATE_SECONDS",
        0.001,
        "limit of 0.001 s",
        EVAL._replace(template="{% for a in range(3000) %}{% for b in range(3000) %}{% endfor %}{% endfor %}"),
    ),
    (
        "CPP_FORWARDS",
        1,
        "passed on beyond",
        where(
            f'cpp_functions({CODE}, "f")[0].body == "empty"',
            {"a.cpp": "void h() {}\nvoid g() { h(); }\nvoid f() { g(); }"},
        ),
    ),
    ("REPLAY_WORK", 1000, "lanes of work", RACE),
    ("REPLAY_ELEMENTS", 8, "limit of 8 elements", RACE),
    ("TEST_HELPERS", 0, "more helpers of tests", where(f'cases_holding({CODE}, "seed")', HELPERS)),
    ("ALIAS_HOPS", 1, "passed on more than", call_of("os.system", "import os\na = os.system\nb = a\nc = b\nc(x)")),
    (
        "IMPORT_HOPS",
        1,
        "imported through more",
        call_of("os.system", "from b import run\nrun(x)", b="from c import run", c="from os import system as run"),
    ),
    ("NAME_MEANINGS", 0, "may stand for more", call_of("os.system", "from os import system\nsystem(x)")),
    ("ANALYSIS_STEPS", 3, "limit of 3 steps", overflow()),
    (
        "ANALYSIS_STEPS",
        2,
        "tracing a value",
        Defect(
            {"a.py": "a = input()\nb = a\nf(b)"}, {"query": "(call) @c", "where": 'c.arg("x", 0).derives_from("input")'}
        ),
    ),
    ("TERM_LENGTH", 8, "a formula passed", overflow(extent="BLOCK * BLOCK + BLOCK")),
    ("HELPER_DEPTH", 0, "more than 0 deep", overflow(extent="same(BLOCK)", helper="def same(n): return n")),
    ("HOST_STEPS", 200, "200 steps", overflow(launcher="n = 1\n" + "n = n + 1\n" * 99 + "kernel[(1,)](x, n << 20)")),
    ("HOST_PATHS", 1, "1 paths", overflow(launcher="kernel[(1,)](x, 64 if x.ndim else 1 << 22)")),
    ("HOST_ITEMS", 2, "2 items", overflow(launcher="for n in (0, 1, 22): kernel[(1,)](x, 1 << n)")),
    ("HOST_CALL_DEPTH", 1, "1 levels", overflow(launcher="def size(): return 1 << 22\nkernel[(1,)](x, size())")),
    ("LAUNCHES", 2, "2 launches", overflow(launcher="for n in (0, 1, 22): kernel[(1,)](x, 1 << n)")),
]


@pytest.fixture
def outcome(cli, tmp_path, monkeypatch):
    """The status of the defect's rule, or ERROR if there was no report; and all that was said."""
    monkeypatch.delenv("RULECHECK_DEBUG", raising=False)

    def of(defect):
        target = write(tmp_path / "target", defect.files)
        if defect.archived:
            target = shutil.make_archive(tmp_path / "archive", "zip", target)
        is_ours = isinstance(defect.rule, dict)
        if is_ours:
            rule = json.dumps({"id": "r", "evidence": "found", **defect.rule})
            manifest = MANIFEST + ("report: {markdown: report.j2}" if defect.template else "")
            write(tmp_path / "pack", {"pack.yaml": manifest, "rules/r.yaml": rule, "report.j2": defect.template or ""})
        command = ["--pack", "./pack" if is_ours else "spyre", target, "--no-report", "--format"]
        if defect.template and (done := cli(*command, "markdown")).status == 2:
            return "ERROR", done.err
        done = cli(*command, "json")
        assert done.status != 0
        if not done.out:
            return "ERROR", done.err
        rules = {rule["id"]: rule for section in done.reports[0]["sections"] for rule in section["rules"]}
        found = rules["r" if is_ours else defect.rule]
        return found["status"], json.dumps(found)

    return of


@pytest.mark.parametrize(("limit", "lowered", "words", "defect"), ROWS, ids=[row[0] for row in ROWS])
def test_a_defect_does_not_pass_at_a_limit(outcome, monkeypatch, limit, lowered, words, defect):
    # The lowered run goes first, since what is checked at load is cached once it passes.
    with monkeypatch.context() as patch:
        patch.setattr(limits, limit, lowered)
        status, said = outcome(defect)
    assert status in ("UNKNOWN", "ERROR") and words in said, said
    status, said = outcome(defect)
    assert status == "FAIL" and words not in said, said


def test_every_limit_has_a_row():
    assert {name for name in vars(limits) if name.isupper()} == {row[0] for row in ROWS}
