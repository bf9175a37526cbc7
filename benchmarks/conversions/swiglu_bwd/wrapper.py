import torch
import triton

from .original import swiglu_backward_kernel
from .spyre import swiglu_backward_spyre


def swiglu_backward(dout, gate, up, device_type="spyre"):
    assert dout.shape == gate.shape == up.shape
    shape = gate.shape
    dout, gate, up = (t.reshape(-1, shape[-1]) for t in (dout, gate, up))
    assert dout.stride(1) == gate.stride(1) == up.stride(1) == 1
    n_rows, n_cols = gate.shape
    dgate = torch.empty((n_rows, n_cols), dtype=gate.dtype, device=gate.device)
    dup = torch.empty_like(dgate)

    kwargs = {
        "dout_ptr": dout,
        "gate_ptr": gate,
        "up_ptr": up,
        "dgate_ptr": dgate,
        "dup_ptr": dup,
        "dout_stride": dout.stride(0),
        "gate_stride": gate.stride(0),
        "up_stride": up.stride(0),
        "grad_stride": dgate.stride(0),
        "n_cols": n_cols,
    }
    if device_type == "spyre":
        swiglu_backward_spyre[(8, 4)](**kwargs, n_rows=n_rows, BLOCK_ROWS=8, BLOCK_COLS=64)
    else:
        swiglu_backward_kernel[lambda meta: (n_rows, triton.cdiv(n_cols, meta["BLOCK_SIZE"]))](**kwargs)
    return dgate.view(shape), dup.view(shape)
