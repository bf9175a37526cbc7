"""The examples in docs/ that need PyTorch or Triton."""

import os

import pytest
from doc_examples import PAGES, blocks, run_examples, scratch_repository

PYTHON = os.environ.get("RULECHECK_TEST_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="RULECHECK_TEST_PYTHON names no Python with PyTorch")


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p.read_text("utf-8"), True)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    done = run_examples(page.read_text("utf-8"), scratch_repository(tmp_path), PYTHON)
    assert done.returncode == 0, done.stdout[-5000:]
    assert "--run" in done.stdout
