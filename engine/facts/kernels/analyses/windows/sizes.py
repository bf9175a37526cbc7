"""The extents that a program has no name for, from its launch sites: the grid's, and those of its tensors."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from contextlib import suppress

from ....python.binder import Signature, bind_call
from ....python.module import Function, start_of
from ....python.nodes import PythonNode, node_for
from ...graph.nodes import Trace
from ...launches.launch import Launch
from ...numbers import operators
from ...numbers.spelling import enclosed
from ...numbers.terms import Atom, Term, compute, symbol
from .formulas import NoWindowError, is_fixed
from .naming import FreeNames, plural_of, subject_of
from .records import NewSize, Passed, StrideSource

_STRIDE_OF = re.compile(r"(.+)\.(\w+)(?:\((-?\d+)\)|\(\)\[(-?\d+)\])")
_ARITHMETIC = ("add", "sub", "mul", "floordiv", "ceildiv")
_COMPUTING = (ast.BinOp, ast.Call)


def _name_of(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def stride_axis(launch: Launch, parameter: str) -> tuple[str, int] | None:
    """The tensor and the axis whose stride a launch passes for a parameter."""
    value = launch.values.get(parameter)
    found = _STRIDE_OF.fullmatch(str(value)) if value is not None and value.atom else None
    if found is None or found[2] != launch.dialect.tensor_spellings.get("stride"):
        return None
    return found[1], int(found[3] or found[4])


class _Site:
    """One launch site. What its source says is read as terms in the parameters that the same text is passed for."""

    def __init__(self, node: PythonNode, launches: list[Launch], definition: Function, trace: Trace) -> None:
        if not isinstance(node.tree, ast.Call):
            raise NoWindowError
        self.node, self.call, self.launches, self.trace = node, node.tree, launches, trace
        self.arguments = bind_call(Signature.of(definition), node.tree).arguments
        # The text of each number that is no argument. A term refers to it by its position here.
        self.texts: list[str] = []
        # For some of those texts, the test under which they are right.
        self.premises: dict[str, str] = {}

    def programs(self, axis: int) -> Term:
        if same := self._parameter(lambda launch: launch.grid[axis] if launch.grid and launch.grid[axis:] else None):
            return same
        try:
            return self._as_written(axis)
        except NoWindowError:
            return self._as_evaluated(axis)

    def _as_evaluated(self, axis: int) -> Term:
        """For a grid that branches or helpers make: its formula, if that is in arguments which are never assigned."""
        counts = {launch.grid[axis] if launch.grid and launch.grid[axis:] else None for launch in self.launches}
        count, scope = counts.pop(), next(self.node.module.scopes_of(self.call))
        entered = {launch.entry and launch.entry.function and launch.entry.function.tree for launch in self.launches}
        if counts or count is None or entered != {scope} or any(atom.kind != "measure" for atom in count.atoms):
            raise NoWindowError
        try:
            names = {*map(_name_of, ast.walk(ast.parse(str(count))))} - {""}
        except SyntaxError:
            raise NoWindowError from None
        bindings = self.node.module.bindings(scope)
        if not all([type(each.site) for each in bindings.get(name, ())] == [ast.arg] for name in names):
            raise NoWindowError
        return self._written(str(count))

    def _as_written(self, axis: int) -> Term:
        count, table = self._count(axis)
        return self._term(count, table, axis) if table else self._whole(count, axis)

    def written_programs(self, axis: int) -> Term:
        """The same as one number, which the launcher works out."""
        count, table = self._count(axis)
        if table:
            raise NoWindowError
        self._require_steady(count)
        self.texts.append(ast.unparse(count))
        return Term.of(Atom("written", "count", ref=-1))

    def _count(self, axis: int) -> tuple[ast.expr, str | None]:
        """One item of the grid, and the name of the table of arguments if it reads that."""
        grid = self._behind(self.call.func.slice) if isinstance(self.call.func, ast.Subscript) else None
        if isinstance(grid, ast.Name):
            grid = self.node.module.definition(grid)
        table = None
        if isinstance(grid, ast.Lambda | ast.FunctionDef) and len(grid.args.args) == 1:
            table, body = grid.args.args[0].arg, grid.body
            grid = body if isinstance(body, ast.expr) else getattr(body[0], "value", None)
        if not isinstance(grid, ast.Tuple | ast.List) or any(isinstance(each, ast.Starred) for each in grid.elts):
            raise NoWindowError
        count = grid.elts[axis] if axis < len(grid.elts) else ast.Constant(1)
        return count, table if table and table in map(_name_of, ast.walk(count)) else None

    def extent(self, tensor: str, stride: Term, place: int, *, is_optional: bool) -> Term:
        """How many strides long a tensor is. An index may run over the axes before its own, unless those have
        indices too: `place` is how many come before it."""
        spellings, argument = self.launches[0].dialect.tensor_spellings, self.arguments.get(tensor)
        if argument is None or "extent" not in spellings:
            raise NoWindowError
        owner = enclosed(ast.unparse(argument))
        if_absent = f" if {owner} is not None else 0" if is_optional else ""
        length = spellings["extent"].format(tensor=owner, axis=place) + if_absent
        if self.axis_of(tensor, stride) == place:
            return self._written(length)
        borrowed, sources = self.arguments.get(str(stride)), {stride_axis(each, str(stride)) for each in self.launches}
        if borrowed and not is_optional and all(each and each[1] == place for each in sources):
            # One stride serves two tensors, so the author takes them to be laid out alike.
            self.premises[length] = f"{owner}.{spellings['stride']}({place}) == {ast.unparse(borrowed)}"
            return self._new(length)
        leaves = [atom for launch in self.launches for atom in launch.term(stride).atoms if not atom.operands]
        if any(atom.kind != "measure" for atom in leaves):
            raise NoWindowError
        elements = self._written(spellings["elements"].format(tensor=owner) + if_absent)
        return self._computed("ceildiv", [elements, stride])

    def axis_of(self, tensor: str, stride: Term) -> int | None:
        """The axis of the tensor itself whose stride is passed."""
        found = {stride_axis(launch, str(stride)) for launch in self.launches}
        owners = {getattr(launch.given.get(tensor), "label", None) for launch in self.launches}
        return axis[1] if len(found) == 1 and (axis := found.pop()) and owners == {axis[0]} else None

    def spreads_strides(self, tensor: str) -> bool:
        """Whether all of a tensor's strides are passed with a `*`."""
        spread = f"*{ast.unparse(self.arguments[tensor])}.{self.launches[0].dialect.tensor_spellings.get('stride')}()"
        return spread in map(ast.unparse, self.call.args)

    def _parameter(self, wanted: Callable[[Launch], Term | None]) -> Term | None:
        """The parameter that always has this value. Two constants may agree by chance."""
        values = {launch: wanted(launch) for launch in self.launches}
        if any(value is None or value.value is not None for value in values.values()):
            return None
        names = self.launches[0].values
        same = (name for name in names if all(each.values.get(name) == value for each, value in values.items()))
        return next(map(symbol, same), None)

    def _behind(self, node: ast.expr) -> ast.AST:
        """What a name was assigned, if that has one meaning here."""
        bindings = self.node.module.reaching(node) if isinstance(node, ast.Name) else []
        return bindings[0].value if len(bindings) == 1 and bindings[0].value else node

    def _whole(self, node: ast.expr, axis: int) -> Term:
        """A number that the launcher chose stays in the launcher, unless it is a block that the program is told."""
        blocks: set[ast.AST] = set()
        for each in ast.walk(node):
            if count := self._in_blocks(each, axis):
                blocks |= {*ast.walk(each)} - {*ast.walk(count[0])}
        parts = (each for each in ast.walk(node) if isinstance(each, ast.Constant) and each not in blocks)
        literals = [
            each for each in parts if each.value != 1 and isinstance(self.node.module.parents[each], _COMPUTING)
        ]
        self._require_steady(node)
        return self._written(ast.unparse(node)) if literals else self._term(node, None, axis)

    def _in_blocks(self, node: ast.AST, axis: int) -> tuple[ast.expr, Term] | None:
        """For `cdiv(n, 64)` or `(n + 63) // 64`: `n`, and the parameter that is 64 and that the program cuts it by."""
        match node:
            case ast.Call(callee, [size, ast.Constant(int() as number)], []) if self._meaning(callee) == "ceildiv":
                pass
            case ast.BinOp(
                ast.BinOp(size, ast.Add(), ast.Constant(spare)), ast.FloorDiv(), ast.Constant(int() as number)
            ) if spare == number - 1:
                pass
            case _:
                return None
        names = (
            name for name in self.trace.parameters if all(each.values.get(name) == number for each in self.launches)
        )
        equal, extent = list(map(symbol, names)), self._passed_as(ast.unparse(size))
        terms = {each.term for each in self.trace.values}
        index = Term.of(Atom("program_id", axis, ref=(axis, None)))
        stepped = [block for block in equal if index * block in terms]
        counted = [block for block in equal if extent is not None and compute("ceil", extent, block) in terms]
        return next(((size, block) for block in stepped + counted), None)

    def _term(self, node: ast.expr, table: str | None, axis: int) -> Term:
        match node:
            case ast.Constant(int() as number):
                return Term.of(number)
            case ast.Subscript(ast.Name(owner), ast.Constant(str() as key)) if owner == table:
                return symbol(key)
        self._require_steady(node)
        text = ast.unparse(node)
        if passed := self._passed_as(text):
            return passed
        if count := self._in_blocks(node, axis):
            return compute("ceil", self._term(count[0], table, axis), count[1])
        match node:
            case ast.BinOp(left, operator, right) if (function := operators.NAMES[type(operator)]) in _ARITHMETIC:
                return self._computed(function, [self._term(each, table, axis) for each in (left, right)])
            case ast.Call(callee, [left, right], []) if self._meaning(callee) in _ARITHMETIC:
                return self._computed(self._meaning(callee), [self._term(each, table, axis) for each in (left, right)])
            case ast.Name() if isinstance(behind := self._behind(node), ast.BinOp | ast.Call):
                earlier = len(self.texts)
                try:
                    if not (term := self._whole(behind, axis)).uses("written"):
                        return term
                except NoWindowError:
                    pass
                del self.texts[earlier:]
        if table and table in map(_name_of, ast.walk(node)):
            raise NoWindowError
        return self._written(text)

    def _require_steady(self, node: ast.expr) -> None:
        """None of its names is assigned between it and the launch."""
        bindings = self.node.module.bindings(next(self.node.module.scopes_of(self.call)))
        sites = (each.site for part in ast.walk(node) for each in bindings.get(_name_of(part), ()))
        if any(start_of(node) < start_of(site) < start_of(self.call) for site in sites):
            raise NoWindowError

    def _meaning(self, callee: ast.expr) -> str:
        entry = self.launches[0].dialect.entry(self.node.module.name_of(callee))
        return str(entry.spec.get("function")) if entry else ""

    def _passed_as(self, text: str) -> Term | None:
        return next((symbol(name) for name, each in self.arguments.items() if ast.unparse(each) == text), None)

    def _written(self, text: str) -> Term:
        return self._passed_as(text) or self._new(text)

    def _new(self, text: str) -> Term:
        self.texts.append(text)
        return Term.of(Atom("written", len(self.texts) - 1, ref=len(self.texts) - 1))

    @staticmethod
    def _computed(function: str, operands: list[Term]) -> Term:
        result = operators.on_terms(function, operands)
        if not isinstance(result, Term):
            raise NoWindowError
        return result


class Sizes:
    """Puts extents in terms of a program's parameters, and of new ones where those do not suffice."""

    def __init__(self, definition: Function, trace: Trace, launches: list[Launch], free: FreeNames) -> None:
        self._definition, self._trace, self._launches = definition, trace, launches
        self._free = free
        self._new: dict[tuple[str, ...], NewSize] = {}

    def of_grid(self, extent: Term, index: str | None) -> Term:
        """`index` is the author's name for what runs along the extent."""
        if is_fixed(extent):
            return extent

        def at(site: _Site) -> Term:
            return extent.substitute(lambda a: site.programs(a.ref[0]) if a.kind == "program_count" else None)

        subject = subject_of(index) if len(subject_of(index)) > 1 else ""
        thing = re.sub("_?(block|tile|chunk)$", "", subject) or "element"
        wishes = (subject or "row", subject or "block", thing)
        return self._agreed(at, *(f"n_{plural_of(each)}" for each in wishes))

    def programs(self, axis: int, index: str) -> Term:
        """The grid's extent along an axis. Where the sites work it out in different ways, each passes its own."""
        index = index if len(subject_of(index)) > 1 else f"{subject_of(index)}_block"
        try:
            return self.of_grid(Term.of(Atom("program_count", axis, ref=(axis, None))), index)
        except NoWindowError:
            wish = f"n_{plural_of(subject_of(index))}"
            return self._agreed(lambda site: site.written_programs(axis), wish, wish, wish)

    def of_tensor(self, tensor: str, stride: Term, place: int, *, is_optional: bool) -> Term:
        stem = tensor.lower().removesuffix("_ptr")
        wishes = (f"{stem}_rows", f"{stem}_size", f"{stem}_size")
        return self._agreed(lambda site: site.extent(tensor, stride, place, is_optional=is_optional), *wishes)

    def passed_strides(self, tensor: str, stride: Term) -> list[StrideSource]:
        found = []
        with suppress(NoWindowError):
            for site in self._sites() if stride.value is None else ():
                if tensor not in site.arguments:
                    continue
                axis = -1 if site.spreads_strides(tensor) else site.axis_of(tensor, stride)
                if axis is not None:
                    found.append(StrideSource(site.node, node_for(site.node.module, site.arguments[tensor]), axis))
        return found

    def _agreed(self, read: Callable[[_Site], Term], whole: str, part: str, divided: str) -> Term:
        """A new size is named for what it is: the `whole` extent, what is `divided` into blocks, or another `part`."""
        sites = self._sites()
        terms = {read(site) for site in sites}
        term = terms.pop()
        if terms or not all(name in self._trace.parameters for name in term.symbols):
            raise NoWindowError

        def new(atom: Atom) -> Term | None:
            if atom.kind != "written":
                return None
            texts = tuple(site.texts[atom.ref] for site in sites)
            if texts not in self._new:
                passed = [
                    Passed(site.node, text, site.premises.get(text)) for site, text in zip(sites, texts, strict=True)
                ]
                is_divided = any(each.operands[0].atom == atom for each in term.parts("ceil"))
                wish = whole if term.atom == atom else divided if is_divided else part
                self._new[texts] = NewSize(self._name(texts[0], wish), passed)
            return Term.of(Atom("size", self._new[texts].name, ref=self._new[texts]))

        return term.substitute(new)

    def _sites(self) -> list[_Site]:
        by_node: dict[object, list[Launch]] = {}
        for launch in self._launches:
            by_node.setdefault(launch.node, []).append(launch)
        nodes = [node for node in by_node if isinstance(node, PythonNode)]
        if len(nodes) < len(by_node) or any(launch.variant for launch in self._launches):
            raise NoWindowError
        return [_Site(node, by_node[node], self._definition, self._trace) for node in nodes]

    def _name(self, text: str, wish: str) -> str:
        """The launcher's own name; but a single letter only among others."""
        fits = text.isidentifier() and (len(text) > 1 or any(len(name) == 1 for name in self._trace.parameters))
        return self._free.take([text, wish] if fits else [wish])
