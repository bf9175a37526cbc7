"""The Python functions that C++ calls by name."""

from __future__ import annotations

import re

from ...source.codebase import Codebase
from ...source.files import File
from ..python.locating import module_index
from ..python.objects import PythonObject, module_object
from ..python.searches import python_definitions
from .text import text_of

_IMPORT = re.compile(rb'(?:\bimport_?|\bPyImport_ImportModule)\s*\(\s*"([\w.]+)"')


def python_functions_named(code: Codebase, caller: File, name: str) -> list[PythonObject]:
    """The one in a module that the caller's file imports, or else every function and method with the name."""
    index = caller.target.derived(module_index)
    imported = (index.get(dotted.decode()) for dotted in _IMPORT.findall(text_of(caller).code))
    members = [member for file in imported if file and (member := module_object(file).member(name))]
    return members or [each for each in python_definitions(code, name) if each.kind == "function"]
