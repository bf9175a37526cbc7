"""`rulecheck server`, through a real client. Each test starts a server, which takes seconds."""

import asyncio
import functools
import os
import shutil
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import EXAMPLES, MANIFEST, write
from editor_client import editing, offset
from lsprotocol import types

from rulecheck.report import Finding, RuleResult
from rulecheck.server.board import Board
from rulecheck.server.messages import Note, Point, Sheet
from rulecheck.server.ordering import slow_rules
from rulecheck.server.subjects import _without_early_effects
from rulecheck.server.texts import Columns, moved, replacements

NO_PRINT = """
id: no-print
query: "(call function: (identifier) @name) @call"
where: name.text == "print"
at: call
evidence: "`{call.text}` was left in"
rewrite:
  - {replace: name, with: log}
  - {append: CHANGES.md, with: "Logs.", when: target.file("CHANGES.md") == none}
"""
HOUSE = {
    "rulecheck.toml": '[[packs]]\npack = "./house"\npaths = ["src"]\n',
    "house/pack.yaml": MANIFEST,
    "house/rules/no-print.yaml": NO_PRINT,
    "src/app.py": "print(1)\n",
}
ERROR, INFORMATION = types.DiagnosticSeverity.Error, types.DiagnosticSeverity.Information


def served(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return pytest.mark.slow(run)


def covered(text, diagnostic):
    return text[offset(text, diagnostic.range.start) : offset(text, diagnostic.range.end)]


def only(diagnostics, code):
    (found,) = (each for each in diagnostics if each.code == code)
    return found


@pytest.fixture
def leaky(tmp_path):
    """The example whose padding leaks into a sum."""
    return Path(shutil.copytree(EXAMPLES / "kernels/log_softmax", tmp_path / "kernels/log_softmax")) / "spyre.py"


@served
async def test_findings_follow_the_unsaved_text_of_every_file(tmp_path, kernel):
    main, wrapper = kernel / "spyre.py", kernel / "wrapper.py"
    saved = {path: path.read_bytes() for path in kernel.iterdir()}
    async with editing(tmp_path) as editor:
        editor.open(main)
        editor.open(wrapper)
        await editor.shows(main)
        editor.replace(wrapper, "BLOCK=1024", "BLOCK=65536")
        found = await editor.shows(main, "tile-fits-scratchpad", exactly=False)
        assert only(found, "tile-fits-scratchpad").severity == ERROR
        # Closing it discards the edit.
        editor.close(wrapper)
        await editor.shows(main)
        editor.replace(main, "squares += x * x", "squares += (x * x")
        (broken,) = await editor.shows(main, "rulecheck/unread-file")
        assert covered(editor.texts[main], broken) == "squares += (x * x"
        editor.replace(main, "(x * x", "elsewhere.square(x)")
        editor.replace(main, "import triton\n", "import elsewhere, triton\n")
        await editor.until(lambda: any("UNKNOWN: " in each.message for each in editor.latest(main)[1]))
        editor.close(main)
        await editor.shows(main)
    assert {path: path.read_bytes() for path in kernel.iterdir()} == saved


@served
async def test_a_cause_is_shown_once_and_can_be_waived(tmp_path, leaky):
    async with editing(tmp_path) as editor:
        editor.open(leaky)
        await editor.shows(leaky, "padding", exactly=False)
        await editor.hover(leaky, "", "import")
        failures = [each for each in editor.latest(leaky)[1] if each.severity == ERROR]
        assert [each.code for each in failures] == ["padding"]
        assert "Also breaks: runtime-arg-agnostic, same-result" in failures[0].message
        await editor.apply((await editor.actions(leaky, failures[0].range))["Waive padding here"])
        await editor.hover(leaky, "", "import")
        assert [each.code for each in editor.latest(leaky)[1] if each.severity != INFORMATION] == []


@served
async def test_an_edit_is_answered_in_time_and_nothing_flickers(tmp_path, leaky):
    async with editing(tmp_path) as editor:
        editor.open(leaky)
        await editor.shows(leaky, "padding", exactly=False)
        await editor.hover(leaky, "", "import")
        editor.published.clear()
        seconds = []
        for _ in range(20):
            started = time.monotonic()
            editor.change(leaky, "\n" + editor.texts[leaky])
            found = await editor.shows(leaky, "padding", exactly=False)
            seconds.append(time.monotonic() - started)
            assert covered(editor.texts[leaky], only(found, "padding")).startswith("tl.sum(")
            await editor.hover(leaky, "", "import")
        print(f"median {statistics.median(seconds):.3f} s, most {max(seconds):.3f} s")
        # A busy machine slows some edits down, and hardly all twenty.
        assert min(seconds) < 0.25 * max(1, os.getloadavg()[0] / os.cpu_count())
        assert (
            len({tuple(each.message.count("Also breaks") for each in found) for _, _, found in editor.published}) == 1
        )
        editor.published.clear()
        for _ in range(50):
            editor.change(leaky, "\n" + editor.texts[leaky])
        await editor.shows(leaky, "padding", exactly=False)
        assert len(editor.published) < 25


@served
async def test_hover_gives_shape_type_and_live_bytes(tmp_path, kernel):
    main = kernel / "spyre.py"
    async with editing(tmp_path) as editor:
        editor.open(main)
        text = await editor.hover(main, "squares += x * ", "x")
        assert "`x`: `[64, 1024]` of fp32, 256 KiB" in text
        assert "Live at this statement: " in text and "of the scratchpad" in text
        assert "`[64]` of fp32, 256 bytes" in await editor.hover(main, "", "scale =")
        assert "`[64]` of fp32" in await editor.hover(main, "tl.", "sum")
        assert await editor.hover(main, "", "import") is None
        editor.open(kernel / "wrapper.py", (kernel / "wrapper.py").read_text().replace("ROWS=64", "ROWS=8"))
        assert "`[8, 1024]` of fp32, 32 KiB" in await editor.hover(main, "squares += x * ", "x")


@served
async def test_cures_reach_other_files_and_count_utf16_units(tmp_path):
    app = write(tmp_path, HOUSE) / "src/app.py"
    async with editing(tmp_path) as editor:
        editor.open(app, '\ufeffa = "\U0001f600\f"; print(1)\r\nprint(2)\r\nprint(3)')
        first, *_ = found = await editor.shows(app, "no-print")
        assert [covered(editor.texts[app], each) for each in found] == ["print(1)", "print(2)", "print(3)"]
        digit = types.Range(types.Position(0, 18), types.Position(0, 19))
        editor.change(app, editor.texts[app].replace("1", "7"), types.TextDocumentContentChangePartial(digit, "7"))
        assert "`print(7)`" in (await editor.shows(app, "no-print"))[0].message
        await editor.apply((await editor.actions(app, first.range))["Fix no-print"])
        assert editor.texts[app] == '\ufeffa = "\U0001f600\f"; log(7)\r\nprint(2)\r\nprint(3)'
        assert editor.texts[tmp_path / "src/CHANGES.md"] == "Logs.\n"
        (fix_all,) = (await editor.actions(app, first.range, ["source.fixAll"])).values()
        await editor.apply(fix_all)
        assert editor.texts[app].endswith("log(7)\r\nlog(2)\r\nlog(3)")
        await editor.shows(app)
    assert app.read_text() == "print(1)\n"


@served
async def test_a_plain_client_gets_whole_edits(tmp_path):
    app = write(tmp_path, HOUSE | {"src/CHANGES.md": ""}) / "src/app.py"
    async with editing(tmp_path, capabilities=types.ClientCapabilities()) as editor:
        editor.open(app)
        (found,) = await editor.shows(app, "no-print")
        actions = await editor.actions(app, found.range)
        assert [list(each.edit.changes) for each in actions.values()] == [[app.as_uri()]] * 3


@served
async def test_a_rule_is_checked_and_used_as_it_is_typed(tmp_path):
    write(tmp_path, HOUSE)
    app, rule = tmp_path / "src/app.py", tmp_path / "house/rules/no-print.yaml"
    async with editing(tmp_path) as editor:
        editor.open(app)
        editor.open(rule)
        await editor.shows(app, "no-print")
        editor.replace(rule, "name.text", "name.txet")
        (error,) = await editor.shows(rule, "rulecheck/load-error")
        assert error.range.start.line == 2 and "Did you mean `text`" in error.message
        await editor.shows(app, "no-print")
        editor.replace(rule, 'name.txet == "print"', 'name.text == "exit"')
        await editor.shows(rule)
        await editor.shows(app)
        editor.replace(rule, 'name.text == "exit"', 'name.kind == "identifer"')
        await editor.shows(rule, "rulecheck/load-warning")
        editor.open(new := rule.with_name("new.yaml"), "id: [\n")
        await editor.shows(new, "rulecheck/load-error")


@served
async def test_the_configuration_packs_and_baseline_are_read_again(tmp_path, cli):
    app, configuration = write(tmp_path, HOUSE) / "src/app.py", tmp_path / "rulecheck.toml"
    assert cli("--write-baseline", "known.json").status == 0
    async with editing(tmp_path / "src") as editor:
        editor.open(app)
        await editor.shows(app, "no-print")
        write(tmp_path, {"house/rules/more.yaml": "id: more\nquery: (integer) @n\nevidence: a number\n"})
        await editor.shows(app, "no-print", "more")
        configuration.write_text('baseline = "known.json"\n' + HOUSE["rulecheck.toml"])
        await editor.shows(app, "more")
        configuration.write_text("packs = 1\n")
        await editor.shows(app, "rulecheck/not-reviewed")
        await editor.shows(configuration, "rulecheck/load-error")
        configuration.write_text('exclude = ["app.py"]\n' + HOUSE["rulecheck.toml"])
        await editor.shows(app)
        await editor.shows(configuration)


@served
async def test_a_glob_takes_in_a_kernel_that_is_made_later(tmp_path, leaky):
    write(tmp_path, {"rulecheck.toml": '[[packs]]\npack = "spyre"\npaths = ["kernels/*/spyre.py"]\n'})
    async with editing(tmp_path) as editor:
        editor.open(leaky)
        await editor.shows(leaky, "padding", exactly=False)
        later, outside = (shutil.copytree(leaky.parent, tmp_path / name) for name in ("kernels/later", "outside"))
        editor.open(outside / "spyre.py")
        editor.open(later / "wrapper.py")
        await editor.shows(later / "spyre.py", "padding", exactly=False)
        assert await editor.hover(outside / "spyre.py", "tl.", "sum") is None
        assert editor.latest(outside / "spyre.py") is None


@served
async def test_a_scored_pack_waits_for_a_save(tmp_path):
    row = "id: tidy\nlet: {found: first(target.file('app.py').search('print'))}\npoints: 0 if found else 2\nat: found\n"
    row += "evidence: it prints\n"
    scoring = "scoring: {model: weighted}\nreport: {files: [{name: out.md, template: out.j2}]}\n"
    files = {"house/pack.yaml": MANIFEST + scoring, "house/out.j2": "x", "house/rules/no-print.yaml": row}
    app = write(tmp_path, HOUSE | files) / "src/app.py"
    async with editing(tmp_path) as editor:
        editor.open(app)
        await editor.shows(app, "tidy")
        editor.change(app, "log(1)\n")
        await editor.shows(app, "tidy")
        editor.save(app)
        await editor.shows(app)
    assert list(tmp_path.rglob("out.md")) == []


@pytest.mark.skipif(sys.platform != "linux", reason="finds the worker in /proc")
@served
async def test_it_outlives_bad_input_and_a_lost_worker(tmp_path, leaky):
    write(tmp_path, {"numpy.py": "raise SystemExit(7)\n"})
    async with editing(tmp_path, "--pack", "spyre", "--stdio") as editor:
        nameless = types.TextDocumentItem("untitled:1", "python", 1, "x")
        editor.client.text_document_did_open(types.DidOpenTextDocumentParams(nameless))
        editor.open(tmp_path / "no/such folder/é.py", "\0" + "(" * 5000)
        editor.open(leaky)
        await editor.shows(leaky, "padding", exactly=False)
        beyond = types.Range(types.Position(999, 999), types.Position(9999, 0))
        assert await editor.actions(leaky, beyond, ["quickfix"]) == {}
        (worker,) = Path(f"/proc/{editor.process.pid}/task/{editor.process.pid}/children").read_text().split()
        os.kill(int(worker), signal.SIGKILL)
        await editor.until(lambda: editor.errors)
        assert "The review stopped" in editor.errors.pop()
        editor.change(leaky, "\n" + editor.texts[leaky])
        await editor.shows(leaky, "padding", exactly=False)


def test_without_the_extra_it_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    status, out, err = cli("server")
    assert (status, out) == (2, "") and "`server` extra" in err


@pytest.mark.slow
def test_other_commands_do_not_import_it():
    command = [sys.executable, "-X", "importtime", "-m", "rulecheck", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imported and "pygls" not in imported and "rulecheck.server" not in imported


def test_an_effect_is_not_shown_before_its_cause():
    effect = RuleResult("effect", "", "FAIL", findings=(Finding("fail", "a.py", 1, 1, "", cause="cause"),))
    other, cause = RuleResult("other", "", "PASS"), RuleResult("cause", "", "FAIL")
    assert _without_early_effects([effect, other]) == [other]
    assert _without_early_effects([effect, cause]) == [effect, cause]


def test_rules_that_replay_come_last(spyre):
    assert "same-result" in slow_rules(spyre) and "tile-fits-scratchpad" not in slow_rules(spyre)


def test_unfinished_rules_keep_their_notes_which_follow_the_text():
    def note(code, text, line, reach=""):
        return Note("/a.py", text, Point(line, 0), Point(line, 1), "fail", code, "", reach, code)

    board, old, new = Board(), "a\nb\nc\n", "\na\nb\nc\n"
    first = [note("quick", old, 0, "Also"), note("mended", old, 1), note("slow", old, 2)]
    board.post("files", Sheet("s", 1, first, frozenset()))
    board.post("files", Sheet("s", 2, [note("quick", new, 1)], frozenset(), frozenset({"quick", "mended"})))
    assert board.notes("/a.py", new) == [note("quick", new, 1, "Also"), note("slow", new, 3)]
    assert moved(Point(1, 1), old, "a\nc\n") == Point(1, 0)


@pytest.mark.parametrize(("encoding", "units"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
def test_columns_in_each_encoding(encoding, units):
    columns = Columns("\r\né\U0001f600x", encoding)
    assert columns.to_editor(Point(1, 2)) == Point(1, units)
    assert columns.from_editor(Point(1, units)) == Point(1, 2)


@pytest.mark.parametrize("after", ["", "a", "a\n", "b\na\nc", "a\nb\n"])
@pytest.mark.parametrize("before", ["", "a", "a\n", "a\nb"])
def test_replacements_make_the_one_text_of_the_other(before, after):
    text, columns = before, Columns(before, "utf-16")
    for start, end, new in reversed(list(replacements(before, after))):
        text = text[: columns.offset(start)] + new + text[columns.offset(end) :]
    assert text == after
