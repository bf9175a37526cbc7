"""A skip list gives the same answers whether it is scanned or indexed."""

from types import SimpleNamespace

import pytest

from rulecheck.facts.project.skip_lists import SkipList

TEXT = """{"test_add (m.A)": ["test_add_npu (m.B)", "C.test_add", "test_ops.py::D::test_add"], "unittest_sub": 1,
"test_suite.Adds": "Suite.Subs", "test_last"""
SCOPES = {
    "test_add": ["m.A)", "C", "test_ops.py::D"],
    "test_add_npu": ["m.B)"],
    "Adds": ["test_suite"],
    "test_last": [""],
    "test_ad": [],
    "test_sub": [],
    "test_ops": [],
    "Subs": [],
}


@pytest.mark.parametrize("asked_before", [0, 100])
def test_scopes_do_not_depend_on_how_many_names_were_asked(asked_before):
    listed = SkipList(SimpleNamespace(text=TEXT))
    for number in range(asked_before):
        assert not listed.scopes_of(f"Other{number}")
    assert {name: list(listed.scopes_of(name)) for name in SCOPES} == SCOPES
