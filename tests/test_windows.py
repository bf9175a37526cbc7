"""Accesses through pointers become descriptors. Replay compares each result with its original."""

import json
import textwrap

import pytest
from conftest import write

pytestmark = pytest.mark.slow

BLOCKS = "BM: tl.constexpr, BN: tl.constexpr"
TILE = """
rows = tl.program_id(0) * BM + tl.arange(0, BM)
cols = tl.program_id(1) * BN + tl.arange(0, BN)
inside = (rows[:, None] < M) & (cols[None, :] < N)
"""
TILED = "(triton.cdiv(M, 16), triton.cdiv(N, 16))"
ROW = "row = tl.program_id(0)\ncols = tl.program_id(1) * BN + tl.arange(0, BN)\n"
BY_ROW = "(M, triton.cdiv(N, 16))"
PUT_TILE = "tl.store(y + rows[:, None] * N + cols[None, :], v, mask=inside)"
PUT_ROW = "tl.store(y + row * N + cols, v, mask=cols < N)"


@pytest.fixture
def fixed(cli, tmp_path):
    """The kernel and its launcher after the cure, each on one line. Inputs are `x` and `w`, and the output is `y`."""

    def run(body, grid=TILED, parameters="M, N", arguments="M, N", helper=""):
        imports = "import triton\nimport triton.language as tl\n\n"
        kernel = f"{imports}{helper}\n@triton.jit\ndef k(x, w, y, {parameters}, {BLOCKS}):\n"
        kernel += textwrap.indent(body.strip(), "    ") + "\n"
        launcher = (
            "def f_{0}(x, w):\n    M, N = x.shape\n    y = torch.zeros((M, N), dtype=x.dtype)\n"
            f"    {{0}}.k[{grid}](x, w, y, {arguments}, BM=16, BN=16)\n    return y\n"
        )
        wrapper = "import torch\nimport triton\nfrom . import original, spyre\n\n"
        wrapper += "\n".join(map(launcher.format, ("original", "spyre")))
        folder = write(tmp_path / "t", {"original.py": kernel, "spyre.py": kernel, "wrapper.py": wrapper})
        result = cli("--pack", "spyre", str(folder), "--fix", "--select", "no-raw-pointers,same-result", "-f", "json")
        assert "Undid" not in result.err and "rewrite of" not in result.out
        rules = (rule for section in json.loads(result.out)["reports"][0]["sections"] for rule in section["rules"])
        assert [rule["status"] for rule in rules if rule["id"] == "same-result"] == ["PASS"]
        texts = [(folder / name).read_text() for name in ("spyre.py", "wrapper.py")]
        return " ".join(" ".join(texts).split()).replace("( ", "(").replace(" )", ")")

    return run


def test_a_pointer_that_a_loop_advances(fixed):
    text = fixed(
        TILE + "lanes = tl.arange(0, BN)\nat = x + rows[:, None] * N + lanes[None, :]\n"
        "v = tl.zeros([BM, BN], tl.float32)\nfor left in range(N, 0, -BN):\n"
        "    v += tl.load(at, mask=(rows[:, None] < M) & (lanes[None, :] < left), other=0.0)\n    at += BN\n" + PUT_TILE
    )
    assert "x_desc = tl.make_tensor_descriptor(x, shape=[M, N], strides=[N, 1], block_shape=[BM, BN])" in text
    assert "v += x_desc.load([row_start, N - left])" in text


def test_a_wrapped_index_is_plain_where_the_store_drops_those_lanes(fixed):
    load = "v = tl.load(x + (rows % M)[:, None] * N + cols[None, :], mask=cols[None, :] < N, other=0.0)\n"
    assert "v = x_desc.load([row_start, col_start])" in fixed(TILE + load + PUT_TILE)
    assert "v = x_desc.gather(rows % M, col_start)" in fixed(
        TILE + load + "v += tl.sum(v, axis=0)[None, :]\n" + PUT_TILE
    )


def test_a_transposed_tile(fixed):
    text = fixed(
        TILE + "v = tl.load(x + rows[:, None] * N + cols[None, :], mask=inside)\n"
        "tl.store(y + cols[None, :] * M + rows[:, None], v, mask=inside)"
    )
    assert "shape=[N, M], strides=[M, 1], block_shape=[BN, BM]" in text
    assert "y_desc.store([col_start, row_start], tl.trans(v))" in text


def test_the_grid_gives_a_new_size_and_an_index_is_no_longer_widened(fixed):
    body = ROW.replace("id(0)", "id(0).to(tl.int64)") + "v = tl.load(x + row * N + cols, mask=cols < N)\n" + PUT_ROW
    text = fixed(body, "(x.shape[0], triton.cdiv(N, 16))", "N", "N")
    assert "def k(x, w, y, N, n_rows, BM" in text and "n_rows=x.shape[0], BM=16" in text
    assert "v = x_desc.load([row, col_start]) " in text and "int64" not in text


def test_a_row_keeps_its_unit_axis_through_a_loop_and_a_total(fixed):
    text = fixed(
        ROW + "sums = tl.zeros([BN], tl.float32)\nfor at in range(0, N, BN):\n    lanes = at + tl.arange(0, BN)\n"
        "    sums += tl.load(x + row * N + lanes, mask=lanes < N, other=0.0)\nv = tl.sum(sums, axis=0)\n" + PUT_ROW,
        BY_ROW,
    )
    assert "tl.zeros([1, BN], tl.float32)" in text and "v = tl.sum(sums) " in text and "reshape" not in text
    assert "y_desc.store([row, col_start], tl.full([1, BN], v, y_desc.dtype))" in text


def test_a_row_loses_its_unit_axis_where_an_axis_is_named(fixed):
    body = ROW + "v = tl.cumsum(tl.load(x + row * N + cols, mask=cols < N, other=0.0), axis=0)\n" + PUT_ROW
    text = fixed(body, BY_ROW)
    assert "x_desc.load([row, col_start]).reshape([BN])" in text and "v.to(y_desc.dtype)[None, :]" in text


def test_the_second_half_of_a_row(fixed):
    body = ROW + "v = tl.load(x + row * stride + N + cols, mask=cols < N)\n" + PUT_ROW
    text = fixed(body, BY_ROW, "M, N, stride", "M, N // 2, x.stride(0)")
    assert "shape=[M, 2 * N], strides=[stride, 1]" in text and "x_desc.load([row, N + col_start])" in text


def test_a_mask_that_carries_meaning_stays_on_a_load_and_keeps_a_store_raw(fixed):
    text = fixed(
        TILE + "below = inside & (cols[None, :] <= rows[:, None])\n"
        "v = tl.load(x + rows[:, None] * N + cols[None, :], mask=below, other=0.0)\n"
        + PUT_TILE.replace("inside", "below")
    )
    assert "v = tl.where(below, x_desc.load([row_start, col_start]), 0.0)" in text and "tl.store(y" in text


def test_a_lookup_of_rows(fixed):
    text = fixed(
        TILE + "ids = tl.load(w + rows, mask=rows < M, other=0)\n"
        "v = tl.load(x + ids[:, None] * stride + cols[None, :], mask=inside, other=0.0)\n"
        "tl.store(y + ids[:, None] * N + cols[None, :], v, mask=inside)",
        parameters="M, N, stride",
        arguments="M, N, x.stride(0)",
    )
    assert "x_rows=x.shape[0]" in text and "x_desc.gather(ids.to(tl.int32), col_start)" in text
    assert "y_desc.scatter(v.to(y_desc.dtype), tl.where(rows < M, ids.to(tl.int32), tl.cdiv(y_size, N))" in text


def test_a_last_stride_stays_and_the_launcher_sees_to_it(fixed):
    body = TILE + "v = tl.load(x + rows[:, None] * down + cols[None, :] * across, mask=inside)\n" + PUT_TILE
    text = fixed(body, parameters="M, N, across, down", arguments="M, N, x.stride(1), x.stride(0)")
    assert "strides=[down, across]" in text
    assert "def f_spyre(x, w): if x.stride(1) != 1: x = x.contiguous()" in text and text.count("contiguous") == 1


def test_an_optional_tensor_is_described_under_its_flag(fixed):
    body = TILE + "v = tl.load(x + rows[:, None] * N + cols[None, :], mask=inside)\n"
    text = fixed(body + "if w is not None:\n    v += tl.load(w + cols[None, :], mask=cols[None, :] < N)\n" + PUT_TILE)
    assert "if w is not None: w_desc = " in text and "v += w_desc.load([col_start])[None, :]" in text


def test_block_pointers(fixed):
    text = fixed(
        "block = tl.program_id(0)\n"
        "source = tl.make_block_ptr(x, (M, N), (N, 1), (block * BM, 0), (BM, BN), (1, 0))\n"
        "target = tl.make_block_ptr(y, (M, N), (N, 1), (block * BM, 0), (BM, BN), (1, 0))\n"
        "for _ in range(0, N, BN):\n"
        "    v = tl.load(source, boundary_check=(0, 1)).to(target.dtype.element_ty)\n"
        "    tl.store(target, v, boundary_check=(0, 1))\n"
        "    source = tl.advance(source, (0, BN))\n    target = tl.advance(target, (0, BN))",
        "(triton.cdiv(M, 16),)",
    )
    assert "for n_start in range(0, N, BN): v = x_desc.load([block * BM, n_start]).to(y_desc.dtype)" in text


def test_a_helper_is_handed_the_descriptor_and_the_row(fixed):
    helper = (
        "@triton.jit\ndef piece(at, start, N, BN: tl.constexpr):\n    cols = start + tl.arange(0, BN)\n"
        "    return tl.load(at + cols, mask=cols < N, other=0.0)\n"
    )
    text = fixed(ROW + "v = piece(x + row * N, tl.program_id(1) * BN, N, BN)\n" + PUT_ROW, BY_ROW, helper=helper)
    assert "return x_desc.load([row, start]).reshape([BN])" in text and "x_desc=x_desc, row=row)" in text


@pytest.mark.parametrize("index", ["row * N + cols // 2", "cols * M + row", "row * N + (N - 1 - cols)"])
def test_what_is_no_block_stays(fixed, index):
    assert f"tl.load(x + {index}," in fixed(ROW + f"v = tl.load(x + {index}, mask=cols < N)\n" + PUT_ROW, BY_ROW)


def test_rows_that_are_computed(fixed):
    text = fixed(TILE + "v = tl.load(x + (rows // 2)[:, None] * N + cols[None, :], mask=inside)\n" + PUT_TILE)
    assert "v = x_desc.gather(rows // 2, col_start)" in text


def test_a_pointer_that_is_moved_under_the_flag_of_its_use(fixed):
    body = ROW + "if w is not None:\n    w += row * N\nv = tl.load(x + row * N + cols, mask=cols < N)\n"
    text = fixed(body + "if w is not None:\n    v += tl.load(w + cols, mask=cols < N)\n" + PUT_ROW, BY_ROW)
    assert "v += w_desc.load([row, col_start])" in text


def test_indices_that_are_loaded_as_a_column(fixed):
    text = fixed(
        TILE + "ids = tl.load(w + rows[:, None], mask=rows[:, None] < M, other=0)\n"
        "v = tl.load(x + ids * N + cols[None, :], mask=inside)\n" + PUT_TILE
    )
    assert "x_desc.gather(ids.reshape([BM]).to(tl.int32), col_start)" in text


def test_a_helper_that_serves_two_tensors(fixed):
    helper = "@triton.jit\ndef get(at, offsets, mask):\n    return tl.load(at + offsets, mask=mask)\n"
    body = ROW + "v = get(x, row * N + cols, cols < N) + get(w, row * N + cols, cols < N)\n" + PUT_ROW
    text = fixed(body, BY_ROW, helper=helper)
    assert "return in_desc.load([row, col_start]).reshape([offsets.shape[0]])" in text and "in_desc=w_desc" in text


def test_a_grid_that_is_not_written_out(fixed):
    body = ROW + "v = tl.load(x + row * down + cols * across, mask=cols < N)\n" + PUT_ROW
    text = fixed(body, "(M,) + (triton.cdiv(N, 16),)", "N, down, across", "N, *x.stride()")
    assert "n_rows=x.shape[0]" in text and "if x.stride(-1) != 1: x = x.contiguous()" in text


def test_a_flag_that_is_joined_to_a_run_time_test(fixed):
    body = ROW + "v = tl.load(x + row * N + cols, mask=cols < N)\n"
    text = fixed(body + "if w is not None and row == 0:\n    v += tl.load(w + cols, mask=cols < N)\n" + PUT_ROW, BY_ROW)
    assert "if w is not None: w_desc = " in text


def test_what_may_be_truth_values_is_passed_as_bytes(fixed):
    loads = "v = tl.load(x + row * N + cols, mask=cols < N)\nkeep = tl.load(w + row * N + cols, mask=cols < N)\n"
    text = fixed(ROW + loads + "v = tl.where(keep, v, 0.0)\n" + PUT_ROW, BY_ROW)
    assert "w.view(torch.uint8) if w.dtype == torch.bool else w," in text and "keep = w_desc.load(" in text


def test_a_vector_that_was_made_a_column_is_stored_as_it_was(fixed):
    text = fixed(
        "rows = tl.program_id(0) * BM + tl.arange(0, BM)[:, None]\ncols = tl.arange(0, BN)[None, :]\n"
        "v = tl.load(x + rows * N + cols, mask=(rows < M) & (cols < N), other=0.0)\n"
        "tl.store(y + rows, tl.sum(v, axis=1)[:, None], mask=rows < M)",
        "(triton.cdiv(M, 16),)",
    )
    assert "y_desc.store([row_start], tl.sum(v, axis=1).to(y_desc.dtype))" in text


def test_halves_are_numbered_alike_and_ask_their_descriptor_for_the_type(fixed):
    put = "tl.store(y + row * 2 * N + {}cols, v.to(y.dtype.element_ty), mask=cols < N)\n"
    body = ROW + "v = tl.load(x + row * N + cols, mask=cols < N)\n" + put.format("") + put.format("N + ")
    text = fixed(body, BY_ROW, arguments="M, N // 2")
    assert "y1_desc.store(" in text and "y2_desc.store(" in text and "element_ty" not in text


def test_a_stride_that_serves_two_tensors(fixed):
    loads = "slot = tl.load(w + row)\nat = slot * stride + cols\nv = tl.load(x + at, mask=cols < N)\n"
    text = fixed(ROW + loads + "tl.store(y + at, v, mask=cols < N)", BY_ROW, "M, N, stride", "M, N, x.stride(0)")
    assert "assert y.stride(0) == x.stride(0)" in text and "y_rows=y.shape[0]" in text and "tl.store" not in text


def test_uneven_groups_take_the_tensors_own_extent(fixed):
    body = ROW + "slab = tl.program_id(2) * G + row // (M // G)\nv = tl.load(x + slab * N + cols, mask=cols < N)\n"
    text = fixed(body + PUT_ROW, "(M, triton.cdiv(N, 16), w.shape[0])", "M, N, G", "M, N, 1")
    assert "shape=[tl.cdiv(x_size, N), N]" in text


def test_an_input_is_not_copied_if_another_is_read_with_its_strides(fixed):
    loads = "v = tl.load(x + row * down + cols * across, mask=cols < N) + tl.load(w + row * down)\n"
    text = fixed(ROW + loads + PUT_ROW, BY_ROW, "M, N, down, across", "M, N, x.stride(0), x.stride(1)")
    assert "assert x.stride(1) == 1" in text and "x.contiguous()" not in text
