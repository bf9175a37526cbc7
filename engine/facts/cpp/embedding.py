"""The Python functions that C++ calls by name."""

from __future__ import annotations

import re

from ...source.codebase import Codebase
from ...source.files import File
from ..python.locating import module_index
from ..python.objects import PythonObject, module_object
from ..python.searches import python_definitions
from .text import text_of

_OPEN_ENDED = re.compile(r"__getattr|setattr\(|globals\(\)|import \*")
_IMPORT = re.compile(rb'(?:\bimport_?|\bPyImport_ImportModule)\s*\(\s*"([\w.]+)"')


def python_functions_named(code: Codebase, caller: File, name: str) -> list[PythonObject]:
    """The one in a module that the caller's file imports, or else every function and method with the name."""
    index = caller.target.derived(module_index)
    imported = (index.get(dotted.decode()) for dotted in _IMPORT.findall(text_of(caller).code))
    members = [member for file in imported if file and (member := module_object(file).member(name))]
    return members or [each for each in python_definitions(code, name) if each.kind == "function"]


def call_raises(code: Codebase, caller: File, getter: str, name: str) -> bool:
    """Whether each function with the name raises; or there is none, where the caller's other calls through the same
    helper all lead to one file, which spells out what it offers."""
    if found := python_functions_named(code, caller, name):
        return all(each.body == "throws" for each in found)
    if getter == "attr" or any(name in file.words for file in code.holding((name,), "python")):
        return False
    asked = set(re.findall(rb'\b%s(?:<[^()]*>)?\(\s*"(\w+)"' % getter.encode(), text_of(caller).code))
    homes = [{each.module.file for each in python_functions_named(code, caller, other.decode())} for other in asked]
    known = list(filter(None, homes))
    shared = set.intersection(*known) if len(known) > 1 else set()
    return any(not _OPEN_ENDED.search(file.text) for file in shared)
