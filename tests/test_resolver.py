import ast
import inspect

import pytest

from rulecheck.dsl import limits
from rulecheck.facts.python.binder import Signature, bind, bind_call

LAST_CALL = "last(calls(target.file('a.py')))"
DIALECT = "tables: {dialect: {decorators: [lib.jit], namespace: lib.language}, aliases: {old.tl: lib.language}}"
OPTIONAL = "try:\n    import lib.language as tl\nexcept ImportError:\n    tl = {}\n"
USE = "from compat import tl\ntl.load()"


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": USE, "compat.py": "import lib.language as tl"},
        {"a.py": USE, "compat.py": "import lib\ntl = lib.language"},
        {"a.py": USE, "compat.py": OPTIONAL.format("None")},
        {"a.py": USE, "compat.py": OPTIONAL.format("Placeholder('tl')")},
        {"a.py": USE, "compat.py": "if HAS:\n    import lib.language as tl\nelse:\n    tl = Placeholder()"},
        {"a.py": USE, "compat.py": "if NEW:\n    import lib.language as tl\nelse:\n    from old import tl"},
        {"a.py": USE, "compat/__init__.py": "from .inner import *", "compat/inner.py": "import lib.language as tl"},
        {"a.py": USE, "src/compat/__init__.py": "from .b.c import tl", "src/compat/b/c.py": "from old import tl"},
        {"a.py": USE, "compat.py": "from other import *\nfrom old import tl", "other.py": "from compat import *"},
        {"a.py": USE, "compat.py": "import lib.language as tl", "lib/language.py": "def load(): pass"},
        {"a.py": "import compat\ncompat.tl.load()", "compat.py": "import lib.language as tl"},
        {"a.py": "from compat import *\ntl.load()", "compat.py": "import lib.language as tl"},
        {"a.py": "from compat import *\nload()", "compat.py": "from lib.language import *"},
        {"a.py": "from compat import *\nfrom b import *\ntl.load()", "compat.py": "from old import tl", "b.py": ""},
    ],
)
def test_a_name_is_followed_through_other_modules(evaluate, files):
    assert evaluate(f"{LAST_CALL}.callee", files, DIALECT) == "lib.language.load"


@pytest.mark.parametrize(
    "others",
    [
        {"own/__init__.py": "from .deep import f", "own/deep.py": "def f(): pass"},
        {"own/__init__.py": "from ._compiled import f"},
        {"own/__init__.py": "from ._compiled import *"},
        {"own.py": "from other import f", "other.py": "from own import f"},
    ],
)
def test_what_the_repository_defines_keeps_its_spelling(evaluate, others):
    assert evaluate(f"{LAST_CALL}.callee", {"a.py": "from own import f\nf()", **others}) == "own.f"


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "if c:\n    import one as tl\nelse:\n    import two as tl\ntl.load()"},
        {"a.py": "try:\n    import one as tl\nexcept ImportError:\n    import two as tl\ntl.load()"},
        {"a.py": "from one import f\nif c:\n    f = lambda: 0\nf()"},
        {"a.py": "from one import *\nfrom two import *\nf()"},
        {"a.py": USE, "compat.py": "import one as tl\nif c:\n    import two as tl"},
        {"a.py": USE, "compat.py": "import ("},
    ],
)
def test_an_ambiguous_or_unreadable_name_is_unknown(evaluate, files):
    assert evaluate(f"{LAST_CALL}.callee", files) == "unknown"


def test_a_value_derives_from_each_thing_that_a_name_may_be(evaluate):
    source = "if c:\n    from one import f\nelse:\n    from two import f\nsink(f())"
    found = "first(calls(target.file('a.py'))).args[0]"
    assert evaluate(f"[{found}.derives_from(n) for n in ['one.f', 'two.f', 'six.f']]", source) == "true, true, false"


@pytest.mark.parametrize(
    ("limit", "expression"),
    [
        ("ALIAS_HOPS", f"{LAST_CALL}.callee == 'one.g.f'"),
        ("IMPORT_HOPS", f"{LAST_CALL}.callee == 'one.g.f'"),
        ("NAME_MEANINGS", f"{LAST_CALL}.callee == 'one.g.f'"),
        ("ALIAS_HOPS", f"python_object({LAST_CALL}.receiver).name == 'one.g'"),
        ("ANALYSIS_STEPS", f"{LAST_CALL}.derives_from('one.g')"),
    ],
)
def test_a_limit_gives_unknown(evaluate, monkeypatch, limit, expression):
    files = {"a.py": "from b import g\nh = g\ni = h\ni.f()", "b.py": "from c import g", "c.py": "from one import g"}
    assert evaluate(expression, files) == "true"
    monkeypatch.setattr(limits, limit, 0 if limit == "NAME_MEANINGS" else 1)
    assert evaluate(expression, files) == "unknown"


def test_a_long_chain_of_methods_is_no_alias(evaluate):
    assert evaluate(f"{LAST_CALL}.callee", "x = make()\n" + "x = x.to(y)\n" * 200, DIALECT) == "x.to"


@pytest.mark.parametrize(
    ("applied", "found"),
    [
        ("g = lib.jit(g)", "1, g"),
        ("h = lib.jit(g)\ng = h", "1, g"),
        ("g = lib.tune(key=[])(lib.jit(g))", "1, g"),
        ("g = lib.jit(debug=True)(g)", "1, g"),
        ("from compat import jit\nh = jit(g)\ng = lib.tune()(h)", "1, g"),
        ("g = wrap(g)", "0, g"),
        ("h = lib.bench(g)\ng = h", "0, none"),
    ],
)
def test_a_decorator_may_be_applied_by_a_call(evaluate, applied, found):
    files = {"a.py": f"import lib\ndef g(): pass\n{applied}\ng()", "compat.py": "from lib import jit"}
    assert evaluate(f"[len(programs(target.file('a.py'))), {LAST_CALL}.definition.name]", files, DIALECT) == found


def test_an_argument_is_found_by_the_name_that_another_file_gives_it(evaluate):
    files = {"a.py": "from own import f\nf(1, 2)", "own.py": "def f(a, b): pass"}
    assert evaluate(f"{LAST_CALL}.arg('b').value", files) == "2"


def test_a_keyword_only_parameter_takes_no_positional_argument(evaluate):
    assert evaluate(f"{LAST_CALL}.arg('b')", "def f(*rest, b=0): pass\nf(1, 2)") == "none"


@pytest.mark.parametrize("parameters", ["a, b=0", "a, /, b, *, c", "a, *rest, c=0", "a, /, **others", ""])
def test_the_binder_agrees_with_python(parameters):
    source = f"lambda {parameters}: None"
    ours, theirs = Signature.of(ast.parse(source, mode="eval").body), inspect.signature(eval(source))
    for count in range(4):
        for keywords in ("", "a", "b", "c", "bc", "z"):
            positional, named = list(range(count)), {name: name for name in keywords}
            bound = bind(ours, positional, named)
            try:
                expected = theirs.bind(*positional, **named).arguments
            except TypeError:
                assert bound.misfit
                continue
            assert bound.misfit is None
            assert (bound.rest, bound.rest_named) == (list(expected.pop("rest", ())), expected.pop("others", {}))
            assert bound.arguments == expected


def test_unpacked_arguments_leave_a_call_open():
    bound = bind_call(Signature.from_params(["a", "b", "*rest", "c"]), ast.parse("f(1, *more, 2)", mode="eval").body)
    assert (list(bound.arguments), bound.undecided, bound.is_open, bound.misfit) == (["a"], ["b"], True, None)
