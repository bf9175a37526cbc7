"""Reads a `pattern`: Python source with metavariables."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator

from rulecheck.dsl import limits
from rulecheck.dsl.errors import RulecheckError, suggestion
from rulecheck.dsl.model import Pack, PackWarning, Query

from ..abbreviations import USUAL
from .binder import bind, row_signature
from .module import canonical

# The name under which a rule sees all that a pattern matched.
WHOLE = "match"

# Python's parser reads a pattern once `$` and `...` are spelt with these two letters. A gap is starred, so that it may
# follow keywords.
_DOLLAR, _DOTS = "\u1405", "\u140a"
_NAMED_GAP = re.compile(r"\$\.\.\.(?=\w)")
_GAP = re.compile(r"([(\[,]\s*)\.\.\.(?=\s*[,)\]])")


def variable(name: object) -> str | None:
    """The metavariable that an identifier of a pattern stands for. `_` binds nothing."""
    return name[1:] if isinstance(name, str) and name.startswith(_DOLLAR) else None


def gap(node: object) -> str | None:
    """The name of a `$...NAME`, or `_` for a plain `...` among items."""
    match node:
        case ast.Starred(ast.Name(name)) if name.startswith(_DOTS):
            return name[1:] or "_"
    return None


def dotted(node: ast.AST) -> str | None:
    """A name with its attributes, if no part is a metavariable."""
    match node:
        case ast.Name(name) if variable(name) is None:
            return name
        case ast.Attribute(owner, name) if variable(name) is None and (start := dotted(owner)):
            return f"{start}.{name}"
    return None


def _as_written(text: str) -> str:
    text = re.sub(rf"\*{_DOTS}(?=\w)", "$...", text)
    return text.replace(f"*{_DOTS}", "...").replace(_DOLLAR, "$")


class Pattern:
    def __init__(self, query: Query, pack: Pack) -> None:
        self.place, self.tables = query.place, pack.tables
        self.tree = self._parsed(query.text.strip())
        # Each metavariable, and whether it is a list.
        self.names: dict[str, bool] = {WHOLE: False}
        self._read(self.tree, None, 0)

    def full_name(self, name: str) -> str:
        """A pattern imports nothing, so the pack says what its first word stands for."""
        first, dot, rest = name.partition(".")
        modules = {**(USUAL if dot else {}), **self.tables.get("import_names", {})}
        return canonical(modules.get(first, first) + dot + rest, self.tables.get("aliases", {}))

    def _error(self, message: str, line: int = 1) -> RulecheckError:
        place = self.place._replace(line=self.place.line + line - 1)
        return RulecheckError(f"bad pattern: {_as_written(message)}", place)

    def _parsed(self, text: str) -> ast.AST:
        source = _GAP.sub(rf"\1*{_DOTS}", _NAMED_GAP.sub(f"*{_DOTS}", text)).replace("$", _DOLLAR)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                body = ast.parse(source).body
        except SyntaxError as error:
            advice = " A tree-sitter query goes under `query`." if re.search(r"\)\s*@\w", text) else ""
            raise self._error(f"it is not Python: {error.msg}.{advice}", error.lineno or 1) from None
        except (MemoryError, RecursionError, ValueError):
            raise self._error("Python's parser cannot read it.") from None
        if len(body) != 1 or hasattr(body[0], "body") or isinstance(body[0], ast.Match):
            raise self._error("write one expression or one simple statement. A `query` can match a block.")
        tree = body[0].value if isinstance(body[0], ast.Expr) else body[0]
        match tree:
            case ast.Name(name) if variable(name) is not None:
                raise self._error("a metavariable alone would match everything.")
            case ast.Constant(value) if value is ...:
                raise self._error("`...` alone would match everything.")
            case ast.BinOp(_, ast.MatMult()) if re.fullmatch(r"\(\w+\)\s*@\w+", text):
                raise self._error("this is a tree-sitter query, which goes under `query`.")
        return tree

    def _read(self, node: ast.AST, parent: ast.AST | None, depth: int) -> None:
        line = getattr(node, "lineno", 1)
        if depth > limits.EXPRESSION_DEPTH:
            raise self._error(f"it is nested deeper than the limit of {limits.EXPRESSION_DEPTH}.")
        if name := gap(node):
            if not isinstance(parent, ast.Call | ast.List | ast.Tuple):
                raise self._error("`...` stands among arguments, or in a list or a tuple.", line)
            self._declare(name, line, is_list=True)
            return
        match node:
            case ast.Constant(str(text)):
                node.value = _as_written(text)
            case ast.Set([ast.Constant(value)]) if value is ...:
                raise self._error("`...` stands among arguments, or in a list or a tuple.", line)
            case ast.Name(word) | ast.Attribute(_, word) if (name := variable(word)) is not None:
                self._declare(name, line, is_list=False)
            case _ if misplaced := [each for _, each in ast.iter_fields(node) if _DOLLAR in _words(each)]:
                raise self._error(f"`{_words(misplaced[0])}` must stand for a whole expression or an attribute.", line)
            case ast.Call():
                self._check_call(node)
        for child in ast.iter_child_nodes(node):
            self._read(child, node, depth + 1)

    def _declare(self, name: str, line: int, *, is_list: bool) -> None:
        if not (name.isascii() and name.isidentifier()):
            raise self._error(f"`${name}` needs a name of letters, digits and `_`, as in `$X`.", line)
        if name == WHOLE:
            raise self._error(f"`{WHOLE}` is the name of the whole match. Choose another.", line)
        if name != "_" and self.names.setdefault(name, is_list) != is_list:
            raise self._error(f"`${name}` and `$...{name}` cannot share a name.", line)

    def _check_call(self, call: ast.Call) -> None:
        if sum(gap(each) not in (None, "_") for each in call.args) > 1:
            raise self._error("a call takes one `$...NAME`, which gets every argument that is not named.", call.lineno)
        if any(each.arg is None for each in call.keywords):
            raise self._error("write `...` for further arguments, in place of `**`.", call.lineno)
        keywords = [each.arg or "" for each in call.keywords]
        name, operations = self.full_name(dotted(call.func) or ""), self.tables.get("operations", {})
        signature = row_signature(operations, name)
        # Only a row with `required` lists every parameter.
        if signature and "required" in operations[name]:
            leading = next((n for n, each in enumerate(call.args) if isinstance(each, ast.Starred)), len(call.args))
            bound = bind(signature, range(leading), [(keyword, 0) for keyword in keywords])
            if bound.misfit:
                advice = "".join(suggestion(each, signature.names) for each in list(bound.unknown_keywords)[:1])
                raise self._error(f"`{name}` cannot be called so: {bound.misfit}.{advice}", call.lineno)

    def warnings(self) -> Iterator[PackWarning]:
        """The table may lack a new function, so a name that it lacks is no error."""
        operations, namespace = self.tables.get("operations", {}), self.tables.get("dialect", {}).get("namespace")
        for call in (each for each in ast.walk(self.tree) if isinstance(each, ast.Call)):
            name = self.full_name(dotted(call.func) or "")
            if namespace and name.startswith(f"{namespace}.") and name not in operations:
                message = f"the pack's table of operations has no `{name}`.{suggestion(name, operations)}"
                yield PackWarning(self.place, message)


def _words(field: object) -> str:
    """The identifiers in one field of a node."""
    return " ".join(each for each in (field if isinstance(field, list) else [field]) if isinstance(each, str))
