"""The script that rulecheck loads. It imports its siblings as a package, so that they hide no module of a kernel's."""

import importlib
import os
import sys
import types

_FOLDER = os.path.dirname(os.path.abspath(__file__))
_package = sys.modules["spyre_probes"] = types.ModuleType("spyre_probes")
_package.__path__ = [_FOLDER]
sys.path[:] = [entry for entry in sys.path if entry != _FOLDER]

_experiments = importlib.import_module("spyre_probes.experiments")
programs, blocks = _experiments.programs, _experiments.blocks
original, oracle = _experiments.original, _experiments.oracle
