import pytest

from rulecheck import RulecheckError

U = "unknown('why')"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("1 + 2 * 3 - -2 ** 2", "11"),
        ("[7 // 2, 7 % 2]", "3, 1"),
        ("1 < 2 <= 2 and not 3 in [1, 2] and 3 not in [1]", "true"),
        ("'a' if none is none else 'b'", "a"),
        ("1 is not none", "true"),
        ("[x * 2 for x in range(4) if x != 1]", "0, 4, 6"),
        ("sum(a * b for a, b in [[1, 2], [3, 4]])", "14"),
        ("{'k': [1, 2, 3]}.k[1:]", "2, 3"),
        ("f'{1 + 1} {{braces}}'", "2 {braces}"),
        ("'a1b22'.find_all(r'\\d+')", "1, 22"),
        ("version('2.10') > version('2.9')", "true"),
        ("listed([1, 2, 3], 2)", "`1`, `2` and 1 more"),
        ("none or 'default'", "default"),
        ("[1][5]", "none"),
        ("target.file('absent.py').text.lower()", "none"),
        ("none < 1", "false"),
        (f"false and {U}", "false"),
        (f"{U} and false", "false"),
        (f"{U} or true", "true"),
        (f"true and {U}", "unknown"),
        (f"not {U}", "unknown"),
        (f"{U} == 1", "unknown"),
        (f"1 in [{U}, 1]", "true"),
        (f"2 in [{U}, 1]", "unknown"),
        (f"any(x for x in [{U}, true])", "true"),
        (f"all(x for x in [{U}, true])", "unknown"),
        (f"all(x for x in [{U}, false])", "false"),
        (f"len([x for x in [1] if {U}])", "unknown"),
        (f"max([1, {U}])", "unknown"),
        (f"known({U})", "false"),
    ],
)
def test_value(evaluate, expression, expected):
    assert evaluate(expression) == expected


@pytest.mark.parametrize("expression", ["1 / 0", "'a' * 3", "'%s' % 1", "1 < 'a'", "2 ** 100000", "range(10 ** 9)"])
def test_a_bad_operation_is_the_rules_error(evaluate, expression):
    assert evaluate(expression).startswith("ERROR")


@pytest.mark.parametrize(
    "expression",
    ["target.__class__", "target.settings", "''.format(1)", "first([target, 1]).pack", "open('x')", "target.open('x')"],
)
def test_python_objects_are_out_of_reach(evaluate, expression):
    with pytest.raises(RulecheckError):
        evaluate(expression)


def test_shared_functions_and_tables(evaluate):
    manifest = """
        tables: {limits: {small: 2}}
        define:
          double(x): x * tables.limits.small
          quadruple(x): {let: {twice: double(x)}, value: double(twice)}
    """
    assert evaluate("quadruple(3)", manifest=manifest) == "12"
