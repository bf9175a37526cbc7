"""Makes small problems from the launch code and the original. The kernel under review only gives its blocks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Literal

from rulecheck.dsl.values import UndecidedError

from ..dialect import Scalar
from ..graph.nodes import Plain
from ..host.objects import HostValue
from ..launches.call import Call
from ..launches.tensors import Tensor
from ..launches.unknowns import Numbers, unknowns_in
from ..numbers.terms import ONE, ZERO, Atom, Term, compute, conjuncts
from .arithmetic import Machine
from .calls import by_name, in_terms_of
from .executor import Budget
from .fitting import Fitting
from .launching import Launching
from .roles import atoms_of, for_one_program
from .runs import Problem, Side
from .sizes import Demand, Sizes, grow, satisfy, spread_out
from .survey import spaced_strides

_SHRUNK = (4, 8, 16, 32)
# A lower limit mostly comes before an upper one. The small problem has them the other way round.
_REALS = (0.29, 0.47, 0.61, 0.83, 0.97, 1.13, 1.31)
_MOST_TILES = 6


@dataclass(frozen=True)
class Recipe:
    sizes: Sizes = "ragged"
    # `launched` blocks are the launch's own. With `kept`, so are they, but sizes suit shrunk ones.
    blocks: Literal["shrunk", "kept", "launched", "halved"] = "shrunk"
    # The launcher's switches, and the kernels' flags, that differ from the usual.
    choices: tuple[tuple[str, bool], ...] = ()
    flips: tuple[tuple[str, Plain], ...] = ()
    # Which strides are padded: those that both kernels take, or all of the original's.
    padding: Literal["kept", "all"] | None = None
    # Whether there is more work than the launch has programs.
    is_crowded: bool = False


def _ceiling(term: Term) -> int | None:
    """What a formula of sizes comes to for all large ones, as `max(16, min(n, 64))` does."""
    values = {Numbers(lambda _: 1, dict.fromkeys(unknowns_in(term), size))(term) for size in (1 << 24, 1 << 26)}
    return values.pop() if len(values) == 1 else None


class Planner:
    def __init__(self, launching: Launching, machine: Machine, budget: Budget) -> None:
        self.launching, self.machine, self.budget = launching, machine, budget
        self.caller = launching.caller
        self.roles = launching.kernel.roles
        self.original = launching.original.roles if launching.original else None
        # The ragged problem's numbers. The others have them in the opposite order.
        self._usual: Numbers | None = None

    def problem(self, recipe: Recipe) -> Problem | None:
        """None if the recipe leads to no launch."""
        axes = set(self.launching.open_axes)
        numbers = Numbers(self.launching.fresh)
        # A launcher may branch on its sizes, and then ask other things of them.
        for _ in range(3):
            calls = self.launching.calls(numbers, dict(recipe.choices))
            if calls is None:
                return None
            draft = self._sized(recipe, *calls, numbers)
            if all(numbers(term) == number for call in filter(None, calls) for term, number in call.consulted.items()):
                break

        def refreshed(numbers: Numbers) -> Problem | None:
            calls = self.launching.calls(numbers, dict(recipe.choices))
            return calls and self._drafted(recipe, *calls, numbers)

        fitting = Fitting(self.launching, self.machine, self.budget, refreshed, self._demands(recipe, draft))
        problem = fitting.fitted(draft)
        if self.launching.open_axes != axes:
            return self.problem(recipe)
        if recipe == Recipe():
            self._usual = problem.numbers
        return problem

    def _sides(self, problem: Problem) -> list[Side]:
        return [problem.ours, *filter(None, [problem.theirs])]

    def launched_blocks(self, call: Call, numbers: Numbers) -> dict[str, int]:
        """Each block that the launch bounds, at its greatest."""
        blocks = {}
        for name in (name for name in self.roles.blocks if name not in self.launching.overrides.values):
            value = call.arguments.get(name)
            if isinstance(value, Term):
                is_default = all(atom.label in self.caller.defaults for atom in unknowns_in(value))
                value = numbers(value) if is_default else _ceiling(value)
            if isinstance(value, int):
                blocks[name] = value
        return blocks

    def is_tied(self, call: Call, number: int) -> bool:
        """Whether the launcher rounds or divides something by this number, as it does when it counts tiles."""
        terms = [
            each for name, each in call.arguments.items() if isinstance(each, Term) and name not in self.roles.blocks
        ]
        terms += [extent for tensor in call.tensors.values() for extent in tensor.shape]
        divisors = (atom.operands[1] for term in terms for atom in term.atoms if atom.kind in ("floor", "ceil", "mod"))
        return any(Numbers(self.launching.fresh)(each) == number for each in divisors if not each.uses("measure"))

    def _shrunk(self, call: Call, numbers: Numbers, sizes: Sizes) -> dict[str, int]:
        """Blocks keep their order, and those that are equal stay so. On the divisible problem all are equal, so that
        the size with the smallest block can be the largest."""
        launched = self.launched_blocks(call, numbers)
        literals = (each.block.value for each in self.roles.tilings)
        if (
            self.launching.is_fixed
            or any(self.is_tied(call, each) for each in launched.values())
            or any((each or 0) > 2 for each in literals)
        ):
            return {}
        others = [each for name, each in call.arguments.items() if name in self.roles.tiles and name not in launched]
        free = [each for each in _SHRUNK if each not in [other for other in others if isinstance(other, int)]] or [4]
        order, free = sorted(set(launched.values())), free[:1] if sizes == "divisible" else free
        shrunk = {name: min(each, free[min(order.index(each), len(free) - 1, 2)]) for name, each in launched.items()}
        kept = [
            call.arguments[name] for each in self.roles.tilings for name in each.block.symbols if name not in launched
        ]
        for name in shrunk:
            below = [each for each in kept if isinstance(each, int) and each < launched[name]]
            shrunk[name] = max([shrunk[name], *(2 * each for each in below if each <= _SHRUNK[2])])
        for extent, block in self.roles.tilings:
            size = in_terms_of(extent, call.arguments)
            while (
                size
                and block.kind == "symbol"
                and (name := block.symbols[0]) in shrunk
                and shrunk[name] < launched[name]
                and (size.value or 0) > _MOST_TILES * shrunk[name]
            ):
                shrunk[name] *= 2
        return {name: each for name, each in shrunk.items() if each != launched[name]}

    def _drafted(self, recipe: Recipe, ours: Call, theirs: Call | None, numbers: Numbers) -> Problem:
        blocks = self._shrunk(ours, numbers, recipe.sizes) if recipe.blocks == "shrunk" else {}
        if recipe.blocks == "halved":
            blocks = {name: max(each // 2, 1) for name, each in self.launched_blocks(ours, numbers).items()}
        flips = dict(recipe.flips)
        changed: dict[str, HostValue] = {
            **blocks,
            **{own: flips[name] for own, name in by_name(self.roles.names, list(flips)).items()},
        }
        other = None
        if theirs and self.original:
            follows = {
                name: blocks[own]
                for name in (() if self.launching.theirs else self.original.blocks)
                for own in blocks
                if theirs.arguments[name] == ours.arguments[own]
                and by_name([name], self.roles.blocks).get(name, own) == own
            }
            other = Side(self.original, theirs, (), {**flips, **follows})
        return Problem(Side(self.roles, ours, (), changed), other, numbers, self._types(ours), {})

    def _types(self, call: Call) -> dict[str, Scalar]:
        dialect, stated = self.launching.host.dialect, self.launching.overrides.tensors
        given = self.launching.launch.types | {
            name: dialect.types[each["type"]] for name, each in stated.items() if "type" in each
        }
        tensors = call.tensors
        return self.caller.types | {tensors[name].buffer.key: each for name, each in given.items() if name in tensors}

    def _sized(self, recipe: Recipe, ours: Call, theirs: Call | None, numbers: Numbers) -> Problem:
        for test in (test for call in filter(None, (ours, theirs)) for test in call.demands if test.kind == "equal"):
            if all(each.kind in ("measure", "input") for each in test.operands):
                numbers.tie(*(each.atoms[0] for each in test.operands))
        scale = (
            self._drafted(replace(recipe, blocks="shrunk"), ours, theirs, numbers) if recipe.blocks == "kept" else None
        )
        problem = self._drafted(recipe, ours, theirs, numbers)
        if recipe.blocks == "halved":
            scale = self._drafted(replace(recipe, blocks="launched"), ours, theirs, numbers)
        unknowns = self._set_what_is_no_size(problem, recipe)
        if recipe.sizes != "ragged" and self._usual:
            unknowns.sort(key=self._usual.of, reverse=True)
        tiled = list(self._tiled(scale or problem))
        is_shrunk = all(block <= _SHRUNK[2] for _, block in tiled)
        spread_out(numbers, recipe.sizes, unknowns, tiled, is_shrunk=is_shrunk)
        if recipe.is_crowded:
            self._crowd(problem, unknowns)
        unmet = satisfy(numbers, self._demands(recipe, scale or problem), lambda atom: atom not in numbers.fixed)
        if unmet is not None and unmet.uses("measure"):
            raise UndecidedError(f"no small problem was found in which `{unmet}` holds. Give `values` in inputs.yaml")
        return problem

    def _set_what_is_no_size(self, problem: Problem, recipe: Recipe) -> list[Atom]:
        """Returns the sizes, those that should be smallest first."""
        numbers, wholes, others, blocks = problem.numbers, list[Term](), list[Term](), list[Term]()
        for side in self._sides(problem):
            for name, value in side.call.arguments.items():
                if isinstance(value, Term):
                    is_block = value.kind == "input" and (name in side.roles.blocks or name in side.roles.covering)
                    (blocks if is_block else wholes if name in side.roles.wholes else others).append(value)
            wholes += [*(side.call.grid or ()), *side.call.bounds.values()]
        given = (problem.theirs or problem.ours).call.arguments.values()
        others = [*(each for each in given if isinstance(each, Term) and each in others), *others]
        read = [numbers.root(atom) for term in (*wholes, *others) for atom in unknowns_in(term)]
        shapes = [
            extent for side in self._sides(problem) for tensor in side.tensors.values() for extent in tensor.shape
        ]
        is_whole = {numbers.root(atom) for term in (*wholes, *shapes) for atom in unknowns_in(term)}
        block_atoms = list(dict.fromkeys(each.atoms[0] for each in blocks))
        for position, atom in enumerate(block_atoms):
            numbers.set(atom, self.caller.defaults.get(atom.label, _SHRUNK[position % 2]))
        sizes, reals = [], cycle(_REALS[::-1] if recipe.sizes == "small" else _REALS)
        for atom in dict.fromkeys(
            [*read, *(numbers.root(a) for term in shapes for a in unknowns_in(term) if a.kind == "input")]
        ):
            default = self.caller.defaults.get(atom.label) if atom.kind == "input" else None
            if atom in block_atoms or atom.key in self.caller.axes or atom in numbers.fixed:
                continue
            if isinstance(default, int) and default < 0 and recipe.sizes == "divisible":
                # What is off by default, as with `padding_idx=-1`, is on here.
                numbers.set(atom, 2)
            elif default is not None and (
                recipe.sizes == "small" or default < 0 or (isinstance(default, float) and default > 1)
            ):
                numbers.set(atom, default)
            elif atom.kind == "input" and atom not in is_whole and not isinstance(default, int):
                numbers.set(atom, next(reals))
            elif default is not None and default <= 2:
                # The second of a pair, as in `padding=(0, 0)`, differs from the first.
                numbers.set(atom, default + 1 + atom.label.endswith("[1]"))
            else:
                sizes.append(atom)
        divisors = {numbers.root(atom) for _, divisor in self._quotients(problem) for atom in unknowns_in(divisor)}
        return sorted(sizes, key=lambda atom: (atom not in divisors, atom.kind == "measure"))

    def _tiled(self, problem: Problem) -> Iterator[tuple[Term, int]]:
        side = problem.ours
        greatest = {**side.arguments, **self.launched_blocks(side.call, problem.numbers), **side.changed}
        for extent, block in self.roles.tilings:
            size, step = in_terms_of(extent, side.arguments), in_terms_of(block, greatest)
            lanes = step and (_ceiling(step) if step.uses("measure") else max(problem.numbers(step), 1))
            if size is not None and isinstance(lanes, int) and unknowns_in(size):
                yield size, lanes
        # The longest sequence may be known only to the original's grid.
        blocks = [each for name in self.roles.blocks if isinstance(each := greatest[name], int)]
        for count in atoms_of((problem.theirs.call.grid or ()) if problem.theirs and blocks else (), "ceil"):
            if count.operands[0].kind == "input" and count.operands[0] not in side.arguments.values():
                yield count.operands[0], max(blocks)

    def _quotients(self, problem: Problem) -> list[tuple[Term, Term]]:
        """What the original, or a launcher, divides by something other than a block."""
        side = problem.theirs or problem.ours
        pairs = [(in_terms_of(a, side.arguments), in_terms_of(b, side.arguments)) for a, b in side.roles.quotients]
        blocks = self.launched_blocks(problem.ours.call, problem.numbers).values()
        for each in self._sides(problem):
            terms = [value for value in each.call.arguments.values() if isinstance(value, Term)]
            terms += [*(each.call.grid or ()), *(extent for tensor in each.tensors.values() for extent in tensor.shape)]
            floors = (atom.operands for atom in atoms_of(terms, "floor"))
            pairs += [(a, b) for a, b in floors if each is problem.theirs or b.value not in blocks]
        return [(a, b) for a, b in dict.fromkeys(pairs) if a is not None and b is not None and unknowns_in(a)]

    def _demands(self, recipe: Recipe, problem: Problem) -> list[Demand]:
        def at_least(term: Term, least: Term | int, is_binding: bool = False) -> Demand:
            return Demand(compute("nonnegative", term - least), is_binding)

        def divides(divisor: Term | int, term: Term) -> Term:
            return compute("equal", compute("mod", term, Term.of(divisor)), ZERO)

        sides, reference = self._sides(problem), problem.theirs or problem.ours
        extents = list(
            dict.fromkeys(extent for side in sides for each in side.tensors.values() for extent in each.shape)
        )
        derived = [each for each in extents if each.kind not in ("measure", "constant")]
        demands = [Demand(test) for side in sides for test in side.call.demands]
        demands += [at_least(each, 1, is_binding=True) for each in derived]
        for side in sides:
            asserted = filter(None, (in_terms_of(each, side.arguments) for each in side.roles.assertions))
            demands += [Demand(test, False) for each in asserted for test in conjuncts(each) or [each]]
        for extent, block in reference.roles.covers:
            size, tile = in_terms_of(extent, reference.arguments), in_terms_of(block, reference.arguments)
            demands += [at_least(tile, size)] if size is not None and tile is not None else []
        for name in reference.roles.tiles:
            given = reference.arguments.get(name)
            if isinstance(given, Term) and given.kind != "power_of_two":
                demands += [Demand(compute("equal", compute("power_of_two", given), given), False), at_least(given, 2)]
        for dividend, divisor in self._quotients(problem):
            demands += [
                at_least(divisor, 2),
                Demand(divides(divisor, dividend), False),
                at_least(dividend, divisor * 2),
            ]
            demands += (
                [Demand(1 - compute("equal", dividend, divisor * divisor), False)] if divisor.value is None else []
            )
        demands += [at_least(each, 2) for each in derived]
        for tiled, step in self._tiled(problem) if recipe.sizes != "small" else ():
            is_divisible = divides(step, tiled)
            demands += [
                at_least(tiled, step + 1),
                Demand(is_divisible if recipe.sizes == "divisible" else ONE - is_divisible, False),
            ]
        if recipe == Recipe(blocks="launched") and self.roles.has_a_program_per_tile:
            demands += [at_least(count, 2) for count in problem.ours.call.grid or () if count.uses("ceil")]
        return [each for each in dict.fromkeys(demands) if each.test.value is None]

    def _crowd(self, problem: Problem, unknowns: list[Atom]) -> None:
        side, numbers = problem.ours, problem.numbers
        programs = max(map(numbers, side.call.grid or [ONE]))
        for trips in self.roles.shares:
            term = in_terms_of(for_one_program(trips, programs), side.arguments)
            own = [atom for atom in map(numbers.root, unknowns_in(term)) if atom in unknowns] if term else []
            if term and own and grow(numbers, own[0], term, 2, least=numbers.of(own[0])):
                numbers.set(own[0], numbers.of(own[0]) + 2)

    def paddable(self, problem: Problem) -> dict[Atom, bool]:
        """The padding of each stride that the original takes and a caller is free to choose, with whether the kernel
        under review takes that stride too."""
        side, ours = problem.theirs or problem.ours, problem.ours
        taken = atoms_of((each for each in ours.arguments.values() if isinstance(each, Term)), "stride")
        free: dict[Atom, bool] = {}
        for stride in spaced_strides(side):
            buffer = stride.ref.tensor.buffer
            carriers = (
                name for name, each in side.arguments.items() if isinstance(each, Term) and stride in each.atoms
            )
            addressed = {
                side.arguments[tensor]
                for name in carriers
                for tensor in side.roles.addressed_by.get(name, ())
                if tensor in side.tensors
            }
            is_own = all(isinstance(each, Tensor) and each.buffer is buffer for each in addressed)
            if (
                is_own
                and buffer.key not in self.caller.packed
                and buffer.key not in problem.spreads
                and problem.numbers.of(stride) > 1
            ):
                pads = (
                    atoms[0] for atoms in stride.ref.formula.monomials if len(atoms) == 1 and atoms[0].kind == "padding"
                )
                free |= dict.fromkeys(sorted(pads, key=lambda each: each.key)[:1], stride in taken)
        return free

    def padded(self, problem: Problem, which: str) -> Problem:
        numbers = problem.numbers.copy()
        demands = [
            test for side in self._sides(problem) for test in side.call.demands if test.uses("stride") and numbers(test)
        ]
        for position, (padding, is_taken) in enumerate(self.paddable(problem).items()):
            numbers.set(padding, 16 * (position + 1) if is_taken or which == "all" else 0)
            if not all(map(numbers, demands)):
                numbers.set(padding, 0)
        return replace(problem, numbers=numbers)
