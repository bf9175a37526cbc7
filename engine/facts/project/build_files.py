"""Which C++ sources a project's build plainly leaves out.

Nothing is configured or run. Each build file gives the paths that it could reach, with every condition taken as true
and every variable as anything, so a source that none of them reaches is compiled under no setting.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rulecheck.dsl.values import UndecidedError, doubt_of, takes_incomplete
from rulecheck.dsl.vocabulary import function

from ...source.files import File
from ...source.targets import Target

if TYPE_CHECKING:
    from ...evaluate.review import Review

_UNITS = (".cpp", ".cc", ".cxx", ".c", ".cu", ".mm", ".hip")
_CMAKE = ("CMakeLists.txt", ".cmake", ".cmake.in")
_BAZEL = ("BUILD", "BUILD.bazel", "BUCK")
_MAKE = ("Makefile", "makefile", ".mk")
_BUILD_FILES = (*_CMAKE, *_BAZEL, *_MAKE, "setup.py", "meson.build", ".bzl", ".gn", "SConstruct")
# Files that may compile, list or generate from a source on the build's behalf.
_SCRIPTS = (".py", ".sh", ".bash", ".bat", ".ps1", ".toml", ".cfg", ".lua", ".rs", ".am", ".ninja", ".vcxproj")
_LISTS = (".txt", ".list", ".yaml", ".yml", ".json", ".in", ".j2", ".jinja", ".jinja2")
_COMPILES = re.compile(rb"Extension\(|cpp_extension|\b(?:g\+\+|gcc|clang|nvcc|hipcc|CXX)(?!\w)")
_LISTS_FOLDERS = re.compile(rb"\b(?:walk|listdir|scandir|iterdir|r?glob|iglob|copytree|FileSystemLoader)\(|\bfind +\S")
_PLACEHOLDER = re.compile(rb"\$\{\w+\}|(?m:^[ \t]*\$\w+)|\{\{ *\w+ *\}\}|@\w+@")
_WALKS = re.compile(r"\b(?:walk|listdir|scandir|iterdir)\(")
# More than this many sources left out, and more than are built, means that the build was not understood.
_FEW = 8

_VARIABLE = r"\$\w*\{[^{}\s]*\}|\$\([\w.-]*\)|\$<[^<>\s]*>|\$\w+|\{[^{}\s]*\}|@\w+@|%s"
_PATH = re.compile(rf"(?:{_VARIABLE}|[\w./*?%+-])+")
_CMAKE_TOKEN = re.compile(r'#\[(=*)\[.*?\]\1\]|#[^\n]*|"(?:[^"\\]|\\.)*"|[()]|[^\s()"#]+', re.DOTALL)
_CMAKE_HERE = re.compile(r"^\$\{CMAKE_CURRENT_(?:SOURCE|LIST)_DIR\}(?:/|$)")
_CMAKE_TOP = re.compile(r"^\$\{(?:PROJECT|CMAKE)_SOURCE_DIR\}(?:/|$)")
_CMAKE_OPENERS = ("if", "foreach", "while", "function", "macro")
# CMake's own commands that take a folder and compile nothing in it. Any other command might.
_CMAKE_HARMLESS = re.compile(
    r"add_subdirectory|\w*_directories|install|set|set_\w+|get_\w+|list|file|string|message|project|option|"
    r"(?:else)?if|foreach|find_\w+|target_\w+|add_(?:library|executable|dependencies)|include"
)


@dataclass
class _Reach:
    """The paths that one word of a build file may stand for."""

    pattern: str
    excluded: list[str] = field(default_factory=list)

    def among(self, paths: set[str]) -> set[str]:
        # Its longest plain word rules out most paths at little cost.
        word = max(re.findall(r"\w+", self.pattern), key=len, default="")
        found = [path for path in paths if word in path and re.fullmatch(self.pattern, path)]
        return {path for path in found if not any(re.search(each, f"/{path}") for each in self.excluded)}


def _pattern(word: str, folder: str | None = None, recursive: bool = False) -> str:
    """A path or glob as a regular expression: from a folder, or else from anywhere."""
    word = re.sub(_VARIABLE + r"|\[[^\]]*\]", "**", word)
    if folder is None or word.startswith(("/", "**")) or ".." in word:
        word = "**/" + re.sub(r"^.*\.\./|^[./]*/", "", word)
    else:
        word = posixpath.join(folder, word)
    head, _, name = posixpath.normpath(word).rpartition("/")
    if name.startswith("."):  # A suffix alone is joined to a name that is worked out.
        name = f"*{name}"
    word = posixpath.join(head, "**" if recursive else "", name)
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    return "".join(wildcards.get(part) or re.escape(part) for part in re.split(r"(\*\*/|\*\*|\*|\?)", word))


def _named_in(text: str, folder: str | None = None, has_objects: bool = False) -> Iterator[_Reach]:
    """For text that is not parsed: every word that looks like a source, an object file or a quoted glob."""
    for found in _PATH.finditer(text):
        word, after = found[0], text[found.end() : found.end() + 1]
        if "%." in word or after == "=" or word == ".o":  # Make's patterns turn one name into another.
            continue
        if word.endswith(".o") and has_objects:
            yield _Reach(_pattern(word.rpartition("/")[2].removesuffix("o") + "*"))
        elif word.endswith(_UNITS) or ("*" in word and word[-1] in "*}" and after in ("'", '"')):
            yield _Reach(_pattern(word, folder if "*" in word else None))


def _cmake_commands(text: str) -> Iterator[tuple[str, list[str]]]:
    name, depth = "", 0
    arguments: list[str] = []
    for found in _CMAKE_TOKEN.finditer(text):
        token = found[0]
        if token in ("(", ")"):
            depth += 1 if token == "(" else -1
            if depth == 0:
                yield name, arguments
        elif token.startswith("#"):
            continue
        elif depth:
            arguments += token.strip('"').split(";")
        else:
            name, arguments = token.lower(), []


def _cmake_reaches(file: File) -> list[_Reach]:
    reaches: list[_Reach] = []
    # What each variable was globbed from, until something else reads it.
    globbed: dict[str, list[_Reach]] = {}
    enclosing: list[str] = []

    def pattern(word: str, recursive: bool = False) -> str:
        # A function or an included file works from its caller's folder.
        is_placed = file.name == "CMakeLists.txt" and not {"function", "macro"} & set(enclosing)
        if _CMAKE_TOP.match(word):
            return _pattern(_CMAKE_TOP.sub("", word), None, recursive)
        return _pattern(_CMAKE_HERE.sub("", word), posixpath.dirname(file.relative) if is_placed else None, recursive)

    for name, arguments in _cmake_commands(file.text):
        action, variable, *rest = [*arguments, "", ""][: max(len(arguments), 2)]
        if name in _CMAKE_OPENERS:
            enclosing.append(name)
        elif name.removeprefix("end") in _CMAKE_OPENERS:
            del enclosing[-1:]
        for read in re.findall(r"\$\{(\w+)\}", " ".join(arguments)):
            globbed.pop(read, None)
        if name == "file" and action.startswith("GLOB"):
            if "RELATIVE" in rest:
                del rest[rest.index("RELATIVE") : rest.index("RELATIVE") + 2]
            globbed[variable] = [_Reach(pattern(word, action == "GLOB_RECURSE")) for word in rest if not word.isupper()]
            globbed[variable] += [_Reach(".*") for word in rest if word.isupper() and "$" in word]
            reaches += globbed[variable]
        elif name == "aux_source_directory":
            globbed[variable] = [_Reach(pattern(f"{action}/*"))]
            reaches += globbed[variable]
        elif name == "list" and action in ("FILTER", "REMOVE_ITEM"):
            for reach in [] if enclosing else globbed.get(variable, []):
                reach.excluded += _removed(action, rest)
        else:
            reaches += _named_in(" ".join(arguments) + " ") if "." in "".join(arguments) else ()
            if not _CMAKE_HARMLESS.fullmatch(name):
                folders = (_CMAKE_TOP.sub("", _CMAKE_HERE.sub("", word)).rstrip("/") for word in arguments)
                reaches += (_Reach(_pattern(f"{each}/**")) for each in folders if re.fullmatch(r"\w[\w/-]*", each))
    return reaches


def _removed(action: str, words: list[str]) -> list[str]:
    """What `list(FILTER)` or `list(REMOVE_ITEM)` surely takes out. A glob's results are absolute paths."""
    if action == "REMOVE_ITEM":
        paths = (_CMAKE_TOP.sub("", _CMAKE_HERE.sub("", word)) for word in words if word.startswith("$"))
        return [f"/{re.escape(path)}$" for path in paths if "$" not in path]
    if words[:2] != ["EXCLUDE", "REGEX"] or len(words) != 3:
        return []
    expression = words[2].replace("\\\\", "\\")
    is_plain = re.fullmatch(r"(?:\.\*)?(?:[\w/.-]|\\\.)+(?:\.\*)?\$?", expression)
    return [expression] if is_plain else []


def _reaches(file: File) -> list[_Reach]:
    if file.name.endswith(_CMAKE):
        return _cmake_reaches(file)
    text = re.sub(r"(?m)^[ \t]*#.*", "", file.text)
    if file.name == "setup.py" and _WALKS.search(text) and "cmake" not in text.lower():
        return [_Reach(".*")]
    folder = posixpath.dirname(file.relative) if file.name in _BAZEL else None
    return list(_named_in(text, folder, has_objects=file.name.endswith(_MAKE)))


def _unreached(paths: set[str], file: File, is_aside: bool = False) -> set[str]:
    """A build that stands aside, such as a test's, reaches outside its own folder only by naming something there."""
    left, folder = set(paths), file.relative.removesuffix(file.name)
    reaches = _reaches(file) if left else []
    for reach in sorted(reaches, key=lambda reach: len(reach.pattern)):  # The widest come first.
        names_nothing = is_aside and reach.among({f"\0/\0{suffix}" for suffix in _UNITS})
        left -= {path for path in reach.among(left) if not names_nothing or path.startswith(folder)}
    return left


def _is_built_from_above(target: Target) -> bool:
    above = os.path.join(target.folder, "..")
    return any(
        target.allows(path) and os.path.exists(path) for path in (os.path.join(above, name) for name in _BUILD_FILES)
    )


def _used_by(file: File, paths: set[str]) -> set[str]:
    """The sources that a file includes or lists, or whose folder it may read."""
    if file.language == "cpp":
        included = re.findall(rb'#\s*include\s*["<](?:[^">\n]*/)?([^">/\n]+\.(?:c\w*|mm|hip))[">]', file.source)
        return {path for path in paths if posixpath.basename(path).encode() in included} if included else set()
    used = {path for path in paths if posixpath.basename(path).encode() in file.source}
    if file.name.endswith(_SCRIPTS) and _LISTS_FOLDERS.search(file.source):
        words = set(re.findall(r"[\w-]+", file.text))
        used |= {path for path in paths if posixpath.basename(posixpath.dirname(path)) in words}
    return used


def _is_template(file: File) -> bool:
    """A generator from outside the project may know it by name."""
    return "template" in file.relative.lower() or bool(_PLACEHOLDER.search(file.source))


def _left_out(target: Target, files: list[File]) -> set[str]:
    builds = [target.open(path) for path in target.listing if path.endswith(_BUILD_FILES)]
    own = set(files)
    roots = tuple(file.relative.removesuffix(file.name) for file in builds if file in own)
    units = {file.relative for file in files if file.name.endswith(_UNITS) and file.relative.startswith(roots)}
    if not units or _is_built_from_above(target):
        return set()
    left = units
    for file in sorted(builds, key=lambda file: file not in own):
        left = _unreached(left, file, is_aside=file not in own)
    if len(left) == len(units) or len(left) > max(_FEW, len(units) - len(left)):
        return set()
    left = {path for path in left if not _is_template(target.open(path))}
    for file in files:
        if not left:
            break
        if file.name.endswith(_BUILD_FILES) or not (file.language or file.name.endswith(_SCRIPTS + _LISTS)):
            continue
        if file.name.endswith(_SCRIPTS) and _COMPILES.search(file.source):
            left = _unreached(left, file)
        left -= _used_by(file, left)
    return left


@function
@takes_incomplete
def left_out_of_build(context: Review, files: list[File]) -> list[File]:
    """The C++ sources among the files that no CMake, setup.py, Bazel, meson or Make file can reach under any
    setting, and that none of the other files includes or names. Headers are never among them, and if the build is
    in doubt, nothing is."""
    try:
        left = set() if doubt_of(files) else _left_out(context.target, files)
    except UndecidedError:
        return []
    return [file for file in files if file.relative in left]
