"""Mean of the table rows that each bag names. Bags have one length, and there is one program per bag."""

import triton
import triton.language as tl


@triton.jit
def embedding_bag_kernel(
    table_ptr,
    ids_ptr,
    out_ptr,
    bag_size,
    dim,
    table_stride,
    out_stride,
    BLOCK_IDS: tl.constexpr,
    BLOCK_DIM: tl.constexpr,
):
    bag = tl.program_id(0)
    dims = tl.program_id(1) * BLOCK_DIM + tl.arange(0, BLOCK_DIM)
    pooled = tl.zeros([BLOCK_DIM], tl.float32)
    for first in range(0, bag_size, BLOCK_IDS):
        members = first + tl.arange(0, BLOCK_IDS)
        ids = tl.load(ids_ptr + bag * bag_size + members, mask=members < bag_size, other=0)
        mask = (members < bag_size)[:, None] & (dims < dim)[None, :]
        rows = tl.load(table_ptr + ids[:, None] * table_stride + dims[None, :], mask=mask, other=0.0)
        pooled += tl.sum(rows.to(tl.float32), axis=0)
    tl.store(out_ptr + bag * out_stride + dims, (pooled / bag_size).to(out_ptr.dtype.element_ty), mask=dims < dim)
