"""The options of a run. Both readers of the command line, and its help, are made from this one declaration."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_args


class Option(NamedTuple):
    # Separated by spaces. The arguments that follow no flag have none.
    flags: str
    help: str
    metavar: str | None = None
    least: float | None = None
    most: float | None = None


@dataclass(frozen=True)
class Request:
    """What the user asks for. `targets` may also hold the flags that only a pack knows, with their values."""

    targets: Annotated[list[str] | None, Option("", "Paths, archives, git URLs or names.")] = None
    packs: Annotated[
        list[str] | None, Option("--pack -p", "A built-in pack's name, or a pack's folder. May be repeated.")
    ] = None
    format: Annotated[str, Option("--format -f", "One of: {formats}.")] = "text"
    output: Annotated[Path | None, Option("--output -o", "Write the report here, not to stdout.")] = None
    parameters: Annotated[
        list[str] | None, Option("--set", "Set a parameter of the pack. Each is also a flag of its own.", "NAME=VALUE")
    ] = None
    assume: Annotated[
        list[str] | None, Option("--assume", "Supply a fact about the target: BLOCK_M=64, x_ptr=fp16.", "NAME=VALUE")
    ] = None
    select: Annotated[list[str] | None, Option("--select", "Run only these rules or sections.", "IDS")] = None
    ignore: Annotated[list[str] | None, Option("--ignore", "Turn these rules or sections off.", "IDS")] = None
    fail_on: Annotated[str | None, Option("--fail-on", "The least severity that exits 1.", "fail|warn")] = None
    baseline: Annotated[Path | None, Option("--baseline", "What this file holds does not affect the exit status.")] = (
        None
    )
    write_baseline: Annotated[Path | None, Option("--write-baseline", "Record today's findings as a baseline.")] = None
    fix: Annotated[bool, Option("--fix", "Apply the rules' cures to the target's files, then review it.")] = False
    diff: Annotated[bool, Option("--diff", "Print what --fix would change, as a patch, and write nothing.")] = False
    changed: Annotated[bool, Option("--changed", "The arguments are changed files; skip unrelated ones.")] = False
    answers: Annotated[Path | None, Option("--answers", "A YAML or TOML file that sets rows of a scored pack.")] = None
    min_score: Annotated[float | None, Option("--min-score", "Fail below this overall score.", least=0, most=100)] = (
        None
    )
    compare: Annotated[Path | None, Option("--compare", "An earlier JSON report: list what moved since.")] = None
    report_dir: Annotated[Path | None, Option("--report-dir", "Where the pack's report files go.")] = None
    no_report: Annotated[bool, Option("--no-report", "Do not write the pack's report files.")] = False
    offline: Annotated[bool, Option("--offline", "Never clone.")] = False
    run: Annotated[bool, Option("--run", "Also run the pack's probes. This EXECUTES the target's code.")] = False
    python: Annotated[str | None, Option("--python", "The interpreter for probes. Default: this one.")] = None
    probe_seconds: Annotated[float | None, Option("--probe-seconds", "The time limit of one probe.", least=0.1)] = None
    processes: Annotated[int | None, Option("--jobs -j", "Processes to use. Default: all cores.", least=1)] = None
    config: Annotated[Path | None, Option("--config", "The configuration file. Default: the nearest one.")] = None
    no_config: Annotated[bool, Option("--no-config", "Read no configuration file.")] = False


class Declaration(NamedTuple):
    name: str
    default: Any
    type: Any
    option: Option


DECLARED = {each.name: Declaration(each.name, each.default, *get_args(each.type)) for each in fields(Request)}
BY_FLAG = {flag: each for each in DECLARED.values() for flag in each.option.flags.split()}
