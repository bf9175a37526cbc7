"""The Python half of pytorch-compat, on input that a rule's own tests cannot hold."""

import pytest

import rulecheck

pytestmark = pytest.mark.slow
GONE = "from torch.cuda._utils import _dummy_type\n"


@pytest.fixture(scope="module")
def pack():
    return rulecheck.load_pack("pytorch-compat")


@pytest.fixture
def missing_name(pack, tmp_path):
    def review(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        [report] = rulecheck.check(pack, str(tmp_path), parameters={"pytorch_version": "2.13"})
        return next(rule for rule in report.rules if rule.id == "missing-name")

    return review


def test_a_broken_file_is_undecided(missing_name):
    result = missing_name({"toy/fine.py": "import torch\n", "toy/broken.py": "def ("})
    assert result.status == "UNKNOWN"
    assert "broken.py" in result.reason


def test_broken_files_hide_no_finding(missing_name):
    assert missing_name({"toy/streams.py": GONE, "toy/broken.py": "def (", "toy/worse.py": "("}).status == "FAIL"


def test_a_template_is_not_read_as_python(missing_name):
    assert missing_name({"toy/fine.py": "import torch\n", "toygen/templates/ops.py": "${body}\n"}).status == "PASS"


def test_a_file_that_python_itself_cannot_decode_is_named(missing_name):
    result = missing_name({"toy/fine.py": "import torch\n", "toy/streams.py": GONE.encode("utf-16")})
    assert result.status == "UNKNOWN"
    assert "Save it as UTF-8" in result.reason


def test_the_place_does_not_depend_on_how_the_file_was_saved(missing_name):
    text = "import torch\r\nx = 'é', torch.cuda._utils._dummy_type\r\n"
    [finding] = missing_name({"toy/streams.py": text.encode("utf-8-sig")}).findings
    assert (finding.line, finding.column) == (2, 10)


@pytest.mark.parametrize(
    ("test", "status"),
    [
        ("torch.__version__ >= '2.9'", "FAIL"),
        ("torch.__version__ < '2.9'", "PASS"),
        ("str(torch.__version__) < '2.9'", "FAIL"),
        ("tuple(int(part) for part in torch.__version__.split('+')[0].split('.')[:2]) <= (2, 2)", "PASS"),
        ("Version(Version(torch.__version__).base_version) < Version('2.3')", "PASS"),
        ("Version(torch.__version__).release[:2] != (2, 2)", "FAIL"),
        ("re.match(r'(\\d+)\\.(\\d+)', torch.__version__).group(2) == '2'", "UNKNOWN"),
        ("importlib.util.find_spec('torch._namedtensor_internals') is not None", "PASS"),
        ("getattr(torch.cuda._utils, '_dummy_type', None) is not None", "PASS"),
        ("'_dummy_type' in dir(torch.cuda._utils)", "PASS"),
        ("torch.__version__ < '2.3' or os.getenv('OLD')", "FAIL"),
        ("forever(1)", "FAIL"),
    ],
)
def test_conditions(missing_name, test, status):
    start = "import importlib.util, os, re, torch\nfrom packaging.version import Version\n"
    helper = "def forever(x): return forever((x, x))\n"
    assert missing_name({"toy/streams.py": f"{start}{helper}if {test}:\n    {GONE}"}).status == status
