"""A run over a folder says which files with kernels it did not review."""

from conftest import write

KERNEL = "import triton\nimport triton.language as tl\n\n@triton.jit\ndef k(x):\n    tl.store(x, 1)\n"
FILES = {
    "repo/a/spyre.py": KERNEL,
    "repo/a/original.py": KERNEL,
    "repo/ops/one.py": KERNEL,
    "repo/ops/two.py": KERNEL,
    "repo/ops/plain.py": "import triton\n",
}


def test_loose_files_with_kernels_are_counted(cli, tmp_path):
    write(tmp_path, FILES)
    said = cli("--pack", "spyre", "repo").err
    assert "Left out 2 files with kernels" in said
    assert "repo/ops/one.py, repo/ops/two.py. Name a file" in said


def test_a_file_that_is_named_too_is_not_left_out(cli, tmp_path):
    write(tmp_path, FILES)
    assert "Left out 1 file with" in cli("--pack", "spyre", "repo", "repo/ops/one.py").err
    assert "Left out" not in cli("--pack", "spyre", "repo/a").err


def test_a_folder_with_loose_files_alone_says_so(cli, tmp_path):
    write(tmp_path, FILES)
    assert "Left out 2 files" in cli("--pack", "spyre", "repo/ops").err
