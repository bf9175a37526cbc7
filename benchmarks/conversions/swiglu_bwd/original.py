"""The gradients of silu(gate) * up. One program per row and block of columns."""

import triton
import triton.language as tl


@triton.autotune(
    configs=[
        triton.Config({"BLOCK_SIZE": 256}, num_warps=2),
        triton.Config({"BLOCK_SIZE": 1024}, num_warps=4),
        triton.Config({"BLOCK_SIZE": 4096}, num_warps=8),
    ],
    key=["n_cols"],
)
@triton.jit
def swiglu_backward_kernel(
    dout_ptr,
    gate_ptr,
    up_ptr,
    dgate_ptr,
    dup_ptr,
    dout_stride,
    gate_stride,
    up_stride,
    grad_stride,
    n_cols,
    BLOCK_SIZE: tl.constexpr,
):
    row = tl.program_id(0).to(tl.int64)
    dout_ptr += row * dout_stride
    gate_ptr += row * gate_stride
    up_ptr += row * up_stride
    dgate_ptr += row * grad_stride
    dup_ptr += row * grad_stride

    cols = tl.program_id(1) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = cols < n_cols
    dout = tl.load(dout_ptr + cols, mask=mask, other=0).to(tl.float32)
    gate = tl.load(gate_ptr + cols, mask=mask, other=0).to(tl.float32)
    up = tl.load(up_ptr + cols, mask=mask, other=0).to(tl.float32)

    sig = tl.sigmoid(gate)
    silu = gate * sig
    tl.store(dgate_ptr + cols, dout * up * (sig + silu * (1 - sig)), mask=mask)
    tl.store(dup_ptr + cols, dout * silu, mask=mask)
