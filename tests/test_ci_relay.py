import pytest
from conftest import write

import rulecheck

BACKEND = {"torch_toy/__init__.py": 'import torch\ntorch.utils.rename_privateuse1_backend("toy")\n'}
SHA = "${{ github.event.client_payload.payload.pull_request.head.sha }}"
RECEIVES = "{repository_dispatch: {types: [pull_request]}}"


@pytest.fixture(scope="module")
def pack():
    return rulecheck.load_pack("pytorch-ice")


def workflow(on=RECEIVES, repository="pytorch/pytorch", ref=SHA):
    return f"""
        on: {on}
        env:
          UPSTREAM: {SHA}
        jobs:
          test:
            steps:
              - uses: actions/checkout@v4
                with:
                  repository: {repository}
                  ref: {ref}
              - run: ./send --event repository_dispatch
        """


@pytest.mark.parametrize(
    ("text", "met"),
    [
        pytest.param(workflow(), [True, True, True], id="ready"),
        pytest.param(workflow(on="[push, repository_dispatch]"), [True, True, True], id="list of events"),
        pytest.param(workflow(ref="${{ env.UPSTREAM }}"), [True, True, True], id="through a variable"),
        pytest.param(workflow(on="push"), [False, False, False], id="sends a dispatch"),
        pytest.param(workflow(ref="v2.9.0"), [True, True, False], id="tag"),
        pytest.param(workflow(repository="toy/pytorch"), [True, False, False], id="fork"),
    ],
)
def test_the_relay_advisory(pack, tmp_path, text, met):
    (report,) = rulecheck.check(pack, write(tmp_path, BACKEND | {".github/workflows/relay.yml": text}))
    assert [step["met"] for step in report.metadata["ci_relay"]] == met


@pytest.mark.parametrize(
    ("text", "cause"),
    [("<testsuite>", "not well-formed"), ("<html/>", "not <html>"), ("<!DOCTYPE a []><testsuite/>", "DOCTYPE")],
)
def test_bad_test_results_are_refused(pack, tmp_path, text, cause):
    write(tmp_path, {"junit.xml": text})
    with pytest.raises(rulecheck.RulecheckError, match=cause):
        rulecheck.check(pack, write(tmp_path / "toy", BACKEND), parameters={"test_results": tmp_path / "junit.xml"})
