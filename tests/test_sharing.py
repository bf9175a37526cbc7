"""Work that is shared with a forked process, and the scans of a large codebase, give what the plain way gives."""

import gc
import os
import sys
import time

import pytest

from rulecheck.source.sharing import from_both_ends

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture
def gate():
    """The first process waits at its first item until the copy opens the gate, or ends."""
    reading, writing = os.pipe()
    done = []

    def here(item):
        if not done:
            os.close(writing)
            os.read(reading, 1)
        done.append(item)

    yield here, done, lambda: os.write(writing, b".")
    os.close(reading)


def test_the_copy_works_from_the_back_and_leaves_the_kept_items(gate):
    here, done, _ = gate
    assert from_both_ends(range(6), here, lambda item: item * 10, kept=2) == [50, 40, 30, 20]
    assert done == [0, 1]
    assert gc.isenabled()


@pytest.mark.parametrize("mishap", [lambda: os._exit(1), lambda: 1 / 0, lambda: time.sleep(60)])
def test_what_the_copy_finished_survives_its_death_or_delay(gate, mishap):
    here, done, open_gate = gate

    def there(item):
        if item == 3:
            open_gate()
            mishap()
        return item

    assert from_both_ends(range(6), here, there, kept=1) == [5, 4]
    assert done == [0, 1, 2]


def test_nothing_is_delivered_if_no_process_can_start(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert from_both_ends([1, 2], str, str) == []


@pytest.mark.slow
def test_a_compatibility_check_in_two_processes_gets_the_same_report(cli, monkeypatch, tmp_path):
    for number in range(20):
        (tmp_path / f"part{number}.py").write_text("from torch.utils.no_such_module import thing\n")
    (tmp_path / "with_a_mistake.py").write_text("import torch\ndef (\n")
    monkeypatch.setattr("rulecheck.facts.python.uses.program._FILES_WORTH_A_PROCESS", 1)
    shared, alone = (cli("--pack", "pytorch-compat", tmp_path, "-f", "json", "--jobs", jobs) for jobs in (2, 1))
    assert shared.reports == alone.reports
    assert "part9.py" in shared.out
    assert len(shared.reports[0]["problems"]) == 1


@pytest.mark.parametrize("word", ["a.b(", "é+", "x\ny", "\\d", "end", "set_Weights", "", "absent"])
def test_a_large_text_is_searched_for_the_very_bytes(monkeypatch, word):
    from rulecheck.source import codebase

    monkeypatch.setattr(codebase, "_BYTES_WORTH_RE2", 0)
    text, needle = "Weights get_Weights set_Weights axb( 1 éé a.b( é+\0x\ny \\d a.b( end".encode(), word.encode()
    find = codebase._finder(text, needle)
    starts = range(len(text) + 2)
    assert [find(start) for start in starts] == [text.find(needle, start) for start in starts]
