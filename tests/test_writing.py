"""`--output` and `--write-baseline` write where the user points, and leave the place as it was."""

import json
import os
import stat
import subprocess
import sys

import pytest
from conftest import write

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and named pipes")
REVIEW = ("-p", "./pack", "a.py", "-f", "json")


@pytest.fixture(params=["--output", "--write-baseline"])
def option(request, make_pack, tmp_path):
    make_pack("{id: r, where: true, evidence: a finding}")
    write(tmp_path, {"a.py": ""})
    return request.param


@pytest.fixture
def save(cli, option):
    def to(path):
        result = cli(*REVIEW, option, path)
        assert result.status == (option == "--output"), result.err

    return to


@pytest.mark.parametrize("dangling", [False, True])
def test_a_link_stays_a_link(save, tmp_path, dangling):
    write(tmp_path, {} if dangling else {"store/real.json": ""})
    (tmp_path / "link.json").symlink_to("store/real.json")
    save("link.json")
    assert (tmp_path / "link.json").is_symlink() and os.listdir(tmp_path / "store") == ["real.json"]
    assert "a finding" in (tmp_path / "store/real.json").read_text()


def test_a_loop_of_links_is_an_error(cli, option, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    result = cli(*REVIEW, option, "loop")
    assert result.status == 2 and "cannot write loop" in result.err and (tmp_path / "loop").is_symlink()


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_the_mode_is_kept(save, tmp_path, mode):
    path = write(tmp_path, {"out.json": ""}) / "out.json"
    path.chmod(mode)
    save(path)
    assert stat.S_IMODE(path.stat().st_mode) == mode and "a finding" in path.read_text()


def test_a_failed_write_leaves_the_earlier_file(cli, option, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    earlier = '{"format": 1, "entries": []}'
    write(tmp_path, {"store/real.json": earlier})
    (tmp_path / "link.json").symlink_to("store/real.json")
    monkeypatch.setattr(os, "fsync", full)
    result = cli(*REVIEW, option, "link.json")
    assert result.status == 2 and "No space left" in result.err
    assert [path.read_text() for path in (tmp_path / "store").iterdir()] == [earlier]


def test_a_named_pipe(save, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        save("pipe")
        assert "a finding" in reader.read() and (tmp_path / "pipe").is_fifo()


def test_process_substitution(save):
    reading, writing = os.pipe()
    save(f"/dev/fd/{writing}")
    os.close(writing)
    with open(reading) as reader:
        document = json.load(reader)
    assert (document.get("entries") or document["reports"])[0]["target"] == "a.py"


def test_a_device(save):
    save(os.devnull)
    assert stat.S_ISCHR(os.stat(os.devnull).st_mode)


def test_stdout_that_is_appended_to_a_log(option, tmp_path):
    log = write(tmp_path, {"log": "earlier\n"}) / "log"
    with log.open("a") as stream:
        subprocess.run([sys.executable, "-m", "rulecheck", *REVIEW, option, "/dev/stdout"], cwd=tmp_path, stdout=stream)
        stream.write("later\n")
    text = log.read_text()
    assert text.startswith("earlier\n{") and text.endswith("}\nlater\n") and "a finding" in text
