"""Replay's executor beside Triton's interpreter: the same kernels on the same data, for every row of the tables."""

import os
import pickle
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import replay_expressions as expressions
import replay_kernels as kernels
from replaying import GRID, Outcome, Replayer, contents, scalars_of, source_of, storing, tensors_of

import rulecheck
from rulecheck.dsl.values import UndecidedError
from rulecheck.facts.kernels.replay.tiles import KernelError

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="RULECHECK_TEST_PYTHON names no Python with Triton")
PACK = rulecheck.load_pack("triton")
# Rows that compute nothing, or that replay does not compute. test_executor.py tests what it does with the latter.
SILENT = ["print", "tuple", "list", *(f"triton.language.{name}" for name in ("tuple", "static_print", "device_print"))]
SILENT += [f"triton.language.extra.cuda.gdc_{name}" for name in ("wait", "launch_dependents")]
UNKNOWN = [
    f"triton.language.{name}" for name in ("dot_scaled", "inline_asm_elementwise", "map_elementwise", "atomic_poll")
]
RARE = re.compile(
    r"[jy][01n]|cyl_bessel_i[01]|\w+_r[duz]|\w+2\w+_rn|double2..int|hiloint2double|\w*longlong\w*|r?norm[34]d|rhypot|"
    r"r?hadd|mul24|mulhi|sad|brev|byte_perm|erfcinv|erfcx|i?logb|rcp64h"
)
STAND_INS = [
    name
    for name in PACK.tables["operations"]
    if RARE.fullmatch(name.removeprefix("triton.language.libdevice.")) and name not in PACK.tables["arithmetic"]
]


class Case(NamedTuple):
    ours: str
    theirs: str
    is_expression: bool
    # In units of the last place of the result's type, at 1 or at the result's size.
    error: int = 0


def cases_of(group, texts, error=0):
    is_expression = isinstance(texts, list)
    found = {}
    for name, text in zip(texts, texts, strict=True) if is_expression else texts.items():
        pair = text if isinstance(text, tuple) else (text, text)
        label = pair[0].replace("\n", "; ") if is_expression else name
        found[f"{group}: {label}"] = Case(*(map(storing, pair) if is_expression else pair), is_expression, error)
    return found


CASES = {
    **cases_of("promotion", expressions.PROMOTION),
    **cases_of("operators", expressions.OPERATORS),
    **cases_of("conversions", expressions.CONVERSIONS),
    **cases_of("reductions", expressions.REDUCTIONS),
    **cases_of("products", expressions.PRODUCTS),
    **cases_of("movements", expressions.MOVEMENTS),
    **cases_of("random numbers", expressions.RANDOM_NUMBERS),
    **cases_of("types", expressions.type_questions(PACK.tables["type_questions"])),
    **cases_of("functions", expressions.FUNCTIONS, error=8),
    **cases_of("libdevice", expressions.LIBDEVICE, error=16),
    **cases_of("control", kernels.CONTROL),
    **cases_of("memory", kernels.MEMORY),
    **cases_of("atomics", kernels.ATOMICS),
}
RANDOM = cases_of("random", expressions.random_expressions(300, seed=int(os.environ.get("RULECHECK_TEST_SEED", 1))))


class Watched(dict):
    """A table that notes which of its rows are read."""

    def __init__(self, rows):
        super().__init__(rows)
        self.read = set()

    def __getitem__(self, name):
        self.read.add(name)
        return super().__getitem__(name)

    def get(self, name, default=None):
        self.read.add(name)
        return super().get(name, default)


class Results(NamedTuple):
    ours: dict
    theirs: dict
    # By table, the rows that the written cases use.
    used: dict


def job_of(case, path):
    path.write_text(source_of(case.theirs))
    return str(path), {name: contents(name) for name in tensors_of(case.theirs)}, scalars_of(case.theirs), GRID


def replayed(replayer, case):
    try:
        outcome = replayer.run(case.ours)
    except (KernelError, UndecidedError) as error:
        return repr(error)
    return outcome if replayer.doubt is None else replayer.doubt.reason


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, everything = tmp_path_factory.mktemp("rows"), CASES | RANDOM
    jobs = [job_of(case, folder / f"theirs_{number}.py") for number, case in enumerate(everything.values())]
    (folder / "jobs").write_bytes(pickle.dumps(jobs))
    command = [PYTHON, Path(__file__).with_name("triton_side.py"), folder / "jobs", folder / "results"]
    with subprocess.Popen(command, env={**os.environ, "TRITON_INTERPRET": "1"}) as triton:
        replayer = Replayer(PACK, folder)
        names = ("operations", "arithmetic", "combinations", "movements", "type_questions")
        tables = {name: Watched(PACK.tables[name]) for name in names}
        replayer.dialect.operations, replayer.dialect.replay_tables = tables["operations"], PACK.tables | tables
        ours, formats = {}, set()
        for name, case in CASES.items():
            ours[name] = replayed(replayer, case)
            formats |= replayer.formats
        used = {"formats": formats} | {name: set(table.read) for name, table in tables.items()}
        ours |= {name: replayed(replayer, case) for name, case in RANDOM.items()}
    assert triton.returncode == 0
    return Results(ours, dict(zip(everything, pickle.loads((folder / "results").read_bytes()), strict=True)), used)


def assert_agree(case, ours, theirs):
    assert not isinstance(theirs, str), f"Triton: {theirs}"
    assert not isinstance(ours, str), f"replay: {ours}"
    theirs = Outcome(*theirs)
    if case.is_expression:
        assert ours.stored == theirs.stored
    else:
        assert any(not np.array_equal(numbers, contents(name)) for name, numbers in theirs.memory.items())
    error = case.error and case.error * 2.0 ** -PACK.tables["formats"].get(ours.stored[0], {}).get("fraction", np.inf)
    for name, expected in theirs.memory.items():
        if error:
            np.testing.assert_allclose(ours.memory[name], expected, rtol=error, atol=error, err_msg=name)
        else:
            np.testing.assert_array_equal(ours.memory[name], expected, err_msg=name)


@pytest.mark.parametrize("name", CASES)
def test_replay_agrees_with_triton(results, name):
    assert_agree(CASES[name], results.ours[name], results.theirs[name])


@pytest.mark.parametrize("tenth", range(10))
def test_replay_agrees_on_random_expressions(results, tenth):
    names = list(RANDOM)[tenth::10]
    accepted = [name for name in names if not isinstance(results.theirs[name], str)]
    assert len(accepted) > len(names) / 2
    for name in accepted:
        print(name)
        assert_agree(RANDOM[name], results.ours[name], results.theirs[name])


@pytest.mark.parametrize(
    "table", ["formats", "arithmetic", "combinations", "movements", "type_questions", "operations"]
)
def test_every_row_has_a_case(results, table):
    exempt = [*SILENT, *UNKNOWN, *STAND_INS] if table == "operations" else []
    assert sorted(PACK.tables[table].keys() - results.used[table]) == sorted(exempt)
