"""Makes seeded one-edit mutants of a conversion's spyre.py. Run by itself, it prints them; label.py stores them.

usage: python benchmarks/mutate.py FOLDER [--seed N] [--count N]
"""

from __future__ import annotations

import argparse
import ast
import copy
import itertools
import random
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from purposes import Purposes, called

SEED, COUNT = 4242, 20


@dataclass(frozen=True)
class Mutant:
    name: str
    kind: str
    # The whole lines `old`, which start at `line`, become `new`.
    line: int
    old: str
    new: str

    def apply(self, source: str) -> str:
        lines = source.splitlines(keepends=True)
        before, rest = "".join(lines[: self.line - 1]), "".join(lines[self.line - 1 :])
        if not rest.startswith(self.old):
            raise ValueError(f"{self.name}: line {self.line} is not {self.old!r}")
        return before + self.new + rest.removeprefix(self.old)

    def __str__(self) -> str:
        old, new = (" ".join(text.split()) for text in (self.old, self.new))
        return f"line {self.line}: `{old}` -> `{new}`"


# An operator gives the texts that may stand in a node's place.
Operator = Callable[[ast.AST, Purposes], Iterator[str]]

OTHER_OPERATOR: dict[type[ast.AST], ast.operator] = {
    ast.Add: ast.Sub(),
    ast.Sub: ast.Add(),
    ast.Mult: ast.Add(),
    ast.Div: ast.Mult(),
    ast.FloorDiv: ast.Mod(),
    ast.Mod: ast.FloorDiv(),
    ast.BitAnd: ast.BitOr(),
    ast.BitOr: ast.BitAnd(),
}
COMPARISON_PAIRS = [(ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq)]
FUNCTION_PAIRS = [("minimum", "maximum"), ("min", "max"), ("sum", "max"), ("exp", "exp2"), ("sqrt", "rsqrt")]


def spelt(node: ast.AST, **fields: object) -> str:
    """The text of a node, with some fields replaced."""
    twin = copy.copy(node)
    vars(twin).update(fields)
    return ast.unparse(twin)


def other_operator(node: ast.AST, _: Purposes) -> Iterator[str]:
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in OTHER_OPERATOR:
        yield spelt(node, op=OTHER_OPERATOR[type(node.op)])
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        for pair in COMPARISON_PAIRS:
            yield from (spelt(node, ops=[new()]) for old, new in (pair, pair[::-1]) if isinstance(node.ops[0], old))


def other_function(node: ast.AST, _: Purposes) -> Iterator[str]:
    if isinstance(node, ast.Attribute):
        for pair in FUNCTION_PAIRS:
            yield from (spelt(node, attr=new) for old, new in (pair, pair[::-1]) if node.attr == old)
    if isinstance(node, ast.Call) and called(node) == "cdiv" and len(node.args) == 2:
        yield ast.unparse(ast.BinOp(node.args[0], ast.FloorDiv(), node.args[1]))


def other_name(node: ast.AST, purposes: Purposes) -> Iterator[str]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        yield from purposes.lookalikes(node)


def other_constant(node: ast.AST, purposes: Purposes) -> Iterator[str]:
    # The many 1s there would only yield more refusals.
    if purposes.field(node) in ("strides", "block_shape"):
        return
    match node:
        case ast.Call(func=ast.Name(id="float"), args=[ast.Constant()]):
            yield "0.0"
        case ast.Constant(value=float(value)):
            yield repr(value + 1)
        case ast.Constant(value=int(value)) if not isinstance(value, bool):
            yield from (str(each) for each in (value - 1, value + 1) if each >= 0)
        case ast.Call(func=ast.Attribute(attr="zeros") as function, args=[shape, *rest]):
            full = ast.Attribute(function.value, "full")
            yield spelt(node, func=full, args=[shape, ast.Constant(1), *rest])


def off_by_one(node: ast.AST, purposes: Purposes) -> Iterator[str]:
    if isinstance(node, ast.Name | ast.BinOp) and purposes.is_bound_or_offset(node):
        yield from (ast.unparse(ast.BinOp(node, sign, ast.Constant(1))) for sign in (ast.Add(), ast.Sub()))


def swap(node: ast.AST, _: Purposes) -> Iterator[str]:
    match node:
        case ast.List(elts=items) | ast.Tuple(elts=items):
            for at in range(len(items) - 1):
                text = spelt(node, elts=[*items[:at], items[at + 1], items[at], *items[at + 2 :]])
                # A subscript's slices cannot stand in brackets.
                yield text[1:-1] if isinstance(node, ast.Tuple) and ":" in text else text
        case ast.BinOp(op=ast.Sub() | ast.Div() | ast.FloorDiv() | ast.Mod()):
            yield spelt(node, left=node.right, right=node.left)
        case ast.Call(args=[condition, chosen, other]) if called(node) == "where":
            yield spelt(node, args=[condition, other, chosen])


def drop_part(node: ast.AST, _: Purposes) -> Iterator[str]:
    match node:
        case ast.BinOp():
            yield from map(ast.unparse, (node.left, node.right))
        case ast.Call(func=ast.Attribute(attr="to", value=value)):
            yield ast.unparse(value)
        case ast.Call(args=[_, chosen, _]) if called(node) == "where":
            yield ast.unparse(chosen)
        case ast.Call(args=[_, _]) if called(node) in ("minimum", "maximum"):
            yield from map(ast.unparse, node.args)
        case ast.Call(args=[value]) if called(node) in ("abs", "exp", "log", "sqrt", "floor", "trans"):
            yield ast.unparse(value)
        case ast.AugAssign():
            yield f"{ast.unparse(node.target)} = {ast.unparse(node.value)}"


def drop_statement(node: ast.AST, purposes: Purposes) -> Iterator[str]:
    """Stores and updates only: to drop a name's first binding is a mere NameError."""
    if (isinstance(node, ast.Expr) and called(node.value)) or purposes.is_update(node):
        yield "pass"


def hoist(node: ast.AST, purposes: Purposes) -> Iterator[str]:
    """Starts an accumulator once, before a loop that should start it anew each time."""
    if isinstance(node, ast.For):
        head, *body = purposes.lines[node.lineno - 1 : node.end_lineno]
        for start in node.body:
            if isinstance(start, ast.Assign) and called(start.value) in ("zeros", "full"):
                first, last = start.lineno - node.lineno - 1, (start.end_lineno or 0) - node.lineno
                moved = textwrap.indent(textwrap.dedent("".join(body[first:last])), " " * node.col_offset)
                yield "".join([moved, head, *body[:first], *body[last:]]).strip()


OPERATORS: list[Operator] = [
    other_operator,
    other_function,
    other_name,
    other_constant,
    off_by_one,
    swap,
    drop_part,
    drop_statement,
    hoist,
]


def meaning(source: str) -> str | None:
    try:
        return ast.dump(ast.parse(source))
    except SyntaxError:
        return None


def edited(lines: list[str], node: ast.expr | ast.stmt, text: str) -> str:
    """The source with a text in a node's place."""
    last = node.end_lineno or node.lineno
    # Columns count bytes.
    before = "".join(lines[: node.lineno - 1]) + lines[node.lineno - 1].encode()[: node.col_offset].decode()
    after = lines[last - 1].encode()[node.end_col_offset :].decode() + "".join(lines[last:])
    bare, bracketed = before + text + after, f"{before}({text}){after}"
    needs_brackets = isinstance(node, ast.expr) and meaning(bracketed) not in (None, meaning(bare))
    return bracketed if needs_brackets else bare


def difference(old: list[str], new: list[str]) -> tuple[int, str, str]:
    """The first line that differs, and the old and the new text from there to the last that does."""

    def common(one: list[str], other: list[str]) -> int:
        return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))

    head = common(old, new)
    tail = common(old[head:][::-1], new[head:][::-1])
    return head + 1, "".join(old[head : len(old) - tail]), "".join(new[head : len(new) - tail])


def mutants(source: str, seed: int = SEED, count: int = COUNT) -> list[Mutant]:
    """The kinds take turns. Each draws an operator and then one of its edits, so that no prolific operator crowds
    out the others. A source with too few edits gives fewer than `count`."""
    purposes = Purposes(source)
    edits: dict[str, dict[str, list[tuple[ast.expr | ast.stmt, str]]]] = defaultdict(lambda: defaultdict(list))
    for node, operator in itertools.product(purposes.nodes, OPERATORS):
        for text in operator(node, purposes):
            kind = "state" if operator is hoist else purposes.kind(node)
            edits[kind][operator.__name__.replace("_", "-")].append((node, text))

    # The source is part of the seed, or kernels of one style would get the same draws.
    chance = random.Random(f"{seed} {source}")
    seen = {None, meaning(source)}
    found: list[Mutant] = []
    for kind in itertools.cycle(sorted(edits)):
        if len(found) >= count or not any(edits.values()):
            break
        while edits[kind]:
            name = chance.choice(sorted(edits[kind]))
            pool = edits[kind][name]
            mutated = edited(purposes.lines, *pool.pop(chance.randrange(len(pool))))
            if not pool:
                del edits[kind][name]
            if (tree := meaning(mutated)) not in seen:
                seen.add(tree)
                change = difference(purposes.lines, mutated.splitlines(keepends=True))
                found.append(Mutant(f"{len(found) + 1:02}-{kind}-{name}", kind, *change))
                break
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder with a spyre.py")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--count", type=int, default=COUNT)
    options = parser.parse_args()
    if not (path := options.folder / "spyre.py").is_file():
        parser.error(f"there is no {path}")
    for mutant in mutants(path.read_text("utf-8"), options.seed, options.count):
        print(mutant.name, mutant)


if __name__ == "__main__":
    main()
