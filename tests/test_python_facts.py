import pytest

LAST_CALL = "last(calls(target.file('a.py')))"


@pytest.mark.parametrize(
    ("source", "callee"),
    [
        ("import a.b\na.b.f()", "a.b.f"),
        ("import a.b as m\nm.f()", "a.b.f"),
        ("from a import b as m\nm.f()", "a.b.f"),
        ("from a.b import f as g\ng()", "a.b.f"),
        ("from a.b import *\nf()", "a.b.f"),
        ("from a.b import *\nlen()", "len"),
        ("from . import b\nb.f()", ".b.f"),
        ("import a\nm = a.b\ng = m.f\ndef h():\n    g()", "a.b.f"),
        ("import a\nx, g = 1, a.b.f\ng()", "a.b.f"),
        ("def h():\n    from a import b\n    b.f()", "a.b.f"),
        ("try:\n    import a.b as m\nexcept ImportError:\n    m = None\nm.f()", "a.b.f"),
        ("import a\ng = getattr(a.b, 'f')\ng()", "a.b.f"),
        ("from a.b import f\ndef h(f):\n    f()", "f"),
        ("from a.b import f\ndef f(): pass\nf()", "f"),
        ("import a as m\nimport b as m\nm.f()", "b.f"),
        ("desc.load()", "desc.load"),
    ],
)
def test_callee(evaluate, source, callee):
    assert evaluate(f"{LAST_CALL}.callee", source) == callee


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f(a, b): pass\nf(1, 2)", "2"),
        ("def f(a, b): pass\nN = 4\nf(b=N * 2, a=1)", "8"),
        ("import lib\nlib.g(1, 3)", "3"),
        ("import lib\nlib.g(1)", "none"),
        ("import lib\nlib.g(*given)", "unknown"),
        ("import lib\nlib.unlisted(1, 2)", "unknown"),
        ("def f(a, b): pass\nn = 1\nif a:\n    n = 2\nf(1, n)", "unknown"),
    ],
)
def test_argument_by_name(evaluate, source, expected):
    manifest = "tables: {operations: {lib.g: {params: [a, b]}}}"
    assert evaluate(f"{LAST_CALL}.arg('b').value", source, manifest) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a = lib.source()\nb = a + 1\nsink(b)", "true"),
        ("a = lib.source()\na = 1\nsink(a)", "false"),
        ("a = lib.source()\na += 1\nsink(a)", "true"),
        ("a = 1\nif c:\n    a = lib.source()\nsink(a)", "true"),
        ("for i in range(lib.source()):\n    sink(i)", "true"),
        ("a = 0\nwhile c:\n    b = a\n    a = lib.source()\nsink(b)", "true"),
        ("while c:\n    a = 0\n    b = a\n    a = lib.source()\nsink(b)", "false"),
        ("def pick(x, y):\n    return y\nsink(pick(1, lib.source()))", "true"),
        ("def pick(x, y):\n    return y\npick(1, lib.source())\nsink(pick(lib.source(), 1))", "false"),
    ],
)
def test_derives_from(evaluate, body, expected):
    sink = "first(call for call in calls(target.file('a.py')) if call.name == 'sink')"
    assert evaluate(f"{sink}.arg(0).derives_from('lib.source')", f"import lib\n{body}") == expected


def test_enclosing_function_loops_and_comments(evaluate):
    source = """
        def outer():
            # far away

            for i in items:
                while i:
                    # above
                    # stacked
                    f(
                        1,  # inside
                    )
    """
    expression = f"[[call.function.name, len(call.loops), call.comments] for call in [{LAST_CALL}]]"
    assert evaluate(expression, source) == "(outer, 2, (# above, # stacked, # inside))"


def test_markdown_headings_skip_code_blocks(evaluate):
    files = {"n.md": "# A\n\n```\n# no\n```\n## B\nuse `x`\n# C\n"}
    expression = "[[h.title, h.parent.title, h.code] for h in headings(target.file('n.md'))]"
    assert evaluate(expression, files) == "(A, none, (x)), (B, A, (x)), (C, none, ())"


@pytest.mark.parametrize(
    ("name", "text"),
    [("d.yaml", "a:\n  b: [7]\n"), ("d.toml", "[a]\nb = [7]\n"), ("d.json", '{"a":\n  {"b": [7]}}')],
)
def test_data_files_have_values_and_lines(evaluate, name, text):
    found = f"data(target.file('{name}')).get('a', 'b', 0)"
    assert evaluate(f"[{found}.value, {found}.line]", {name: text}) == "7, 2"
