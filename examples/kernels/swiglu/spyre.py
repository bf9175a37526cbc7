"""SwiGLU on Spyre. This example is deliberately wrong.

The number of blocks is rounded down, so a last partial block is never written, and a GPU alignment hint is left in.
"""

import triton
import triton.language as tl


@triton.jit
def swiglu_spyre(gate_ptr, up_ptr, out_ptr, n_elements, BLOCK: tl.constexpr):
    gate_desc = tl.make_tensor_descriptor(gate_ptr, shape=[n_elements], strides=[1], block_shape=[BLOCK])
    up_desc = tl.make_tensor_descriptor(up_ptr, shape=[n_elements], strides=[1], block_shape=[BLOCK])
    out_desc = tl.make_tensor_descriptor(out_ptr, shape=[n_elements], strides=[1], block_shape=[BLOCK])

    n_blocks = n_elements // BLOCK
    for block in range(tl.program_id(0), n_blocks, tl.num_programs(0)):
        start = tl.multiple_of(block * BLOCK, BLOCK)
        gate = gate_desc.load([start]).to(tl.float32)
        up = up_desc.load([start]).to(tl.float32)
        out = gate * tl.sigmoid(gate) * up
        out_desc.store([start], out.to(out_ptr.dtype.element_ty))
