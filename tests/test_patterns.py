"""`.gitignore` means what it means to git, and globs what they mean to pathspec, however they are written."""

import contextlib
import itertools
import os
import random

import pytest
from conftest import git, write
from pathspec import PathSpec

from rulecheck.dsl.errors import EvaluationError
from rulecheck.source.patterns import Globs
from rulecheck.source.walking import walk

FOLDERS = ["", "a/", "b/", "a/a/", "a/b/", "b/a.py/", "a/b/a/"]
TREE = [folder + name for folder in FOLDERS for name in ("ab", "b.py", "1.txt")] + ["a.py", "b/a", "b/b"]
ODD_FILES = ["#x", "!x", "x ", " x", "x y", "é", "[x]", "new\nline/b.py"] if os.name == "posix" else []
# Each is the top folder's file, or that and the one in `a/`.
IGNORE_FILES = [
    ["*.py\n!a/\n"],
    ["*\n!a/\n"],
    ["*\n!*/\n!*.py\n"],
    ["*.txt\n!a\n"],
    ["a/\n!a/b.py\n"],
    ["a/*\n!a/b/\n"],
    ["a/**\n!a/b.py\n"],
    ["a/**\n!a/**/\n!*.py\n"],
    ["/*\n!/a\n/a/*\n!/a/b\n"],
    ["**/a\n"],
    ["a/**/a/\n"],
    ["a/**/\n"],
    ["**/\n"],
    ["/**\n!b.py\n"],
    ["a.py/\n"],
    ["/\n!\n//\n"],
    ["#x\n\\!x\n"],
    ["\\#x\nx\\ \n x\n"],
    ["x y   \n\\[x]\né\n"],
    ["[\nab\\\n[z-a]\n*.txt\n"],
    ["[[:digit:]].*\n[![:upper:]].py\n"],
    ["\ufeffab\r\n*.txt\r\n"],
    ["*.py\n", "!b.py\n"],
    ["*.py\n", "!b/\n"],
    ["a/\n", "!*\n"],
    ["!ab\n", "/ab\nb/a\n"],
    ["".join(f"some/long/folder/name/{number}.txt\n" for number in range(1500)) + "ab\n"],
]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("ignoring"), dict.fromkeys(TREE + ODD_FILES, ""))
    git(folder, "init", "-q")
    return folder


def assert_agrees_with_git(repository, top, inner=""):
    write(repository, {".gitignore": top.encode(), "a/.gitignore": inner.encode()})
    listed = git(repository, "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore")
    assert walk(repository).files == sorted(listed.split("\0")[:-1]), (top, inner)


@pytest.mark.parametrize("files", IGNORE_FILES, ids=lambda files: repr(files)[:40])
def test_gitignore_agrees_with_git(repository, files):
    assert_agrees_with_git(repository, *files)


def test_random_gitignore_files_agree_with_git(repository):
    chance = random.Random(3)
    names = ["a", "a", "b", "*", "*", "**", "*.py", "a*", "?", "[ab]", "?.*", "*b", "[!a]*"]

    def line():
        glob = "/".join(chance.choices(names, k=chance.choice([1, 1, 2, 2, 3])))
        return chance.choice(["", "", "!", "!", "/", "!/"]) + glob + chance.choice(["\n", "\n", "/\n"])

    for _ in range(150):
        assert_agrees_with_git(repository, *("".join(line() for _ in range(chance.randint(1, n))) for n in (5, 2)))


def test_gitignore_counts_only_below_the_target(tmp_path):
    write(tmp_path, {".gitignore": "*\n", "t/a.py": ""})
    assert walk(tmp_path / "t").files == ["a.py"]


def test_patterns_take_no_time(tmp_path):
    stars, folders = "*a" * 20 + "*b", "**/a/" * 20 + "b"
    write(tmp_path, {".gitignore": f"{stars}\n{folders}\n", "a" * 200: "", "a" * 200 + "b": ""})
    assert walk(tmp_path).files == [".gitignore", "a" * 200]
    paths = ["a" * 200, "a" * 200 + "b", "a/" * 60 + "c", "a/" * 60 + "b"]
    assert list(map(Globs([stars, folders]).match, paths)) == [False, True, False, True]


def test_globs_match_what_pathspec_does_alone():
    pick = random.Random(7).choices
    for _ in range(400):
        glob = "".join(pick(["*", "*", "*", "a", "b", ".", "?", "/", "[ab]", "[*]", "\\*", "/**/"], k=6))
        paths = ["".join(pick("aaabb./*", k=length)) for length, _ in itertools.product(range(1, 9), range(3))]
        with contextlib.suppress(ValueError):
            plain = PathSpec.from_lines("gitignore", [glob], backend="simple")
            assert list(map(Globs([glob]).match, paths)) == list(map(plain.match_file, paths)), glob


def test_a_glob_reaches_below_a_folder_whatever_its_name():
    assert Globs(["*.py"]).match("new\nline/a.py") and Globs(["*.py"]).match("\udcff/a.py")
    assert list(map(Globs(["src", "!src/old/"]).match, ["src/new/a.py", "src/old/deep/a.py"])) == [True, False]


def test_a_bad_glob_is_named():
    with pytest.raises(EvaluationError, match=r"bad glob: `\[z-a\]`"):
        Globs(["*.py", "[z-a]"])
