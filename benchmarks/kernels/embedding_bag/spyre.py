"""Mean of gathered table rows, with the bags shared among the cores."""

import triton
import triton.language as tl


@triton.jit
def embedding_bag_spyre(
    table_ptr,
    ids_ptr,
    out_ptr,
    n_bags,
    vocab,
    bag_size,
    dim,
    table_stride,
    out_stride,
    BLOCK_IDS: tl.constexpr,
    BLOCK_DIM: tl.constexpr,
):
    table = tl.make_tensor_descriptor(table_ptr, [vocab, dim], [table_stride, 1], [1, BLOCK_DIM])
    bags = tl.make_tensor_descriptor(ids_ptr, [n_bags, bag_size], [bag_size, 1], [1, BLOCK_IDS])
    out = tl.make_tensor_descriptor(out_ptr, [n_bags, dim], [out_stride, 1], [1, BLOCK_DIM])

    pid, n_cores = tl.program_id(0), tl.num_programs(0)
    chunk = tl.cdiv(n_bags, n_cores)
    for bag in range(pid * chunk, tl.minimum(pid * chunk + chunk, n_bags)):
        for col in range(0, dim, BLOCK_DIM):
            pooled = tl.zeros([1, BLOCK_DIM], tl.float32)
            for first in range(0, bag_size, BLOCK_IDS):
                # [gap] rank-reduced load — a gather takes a vector of indices
                ids = bags.load([bag, first]).reshape(BLOCK_IDS)
                member = first + tl.arange(0, BLOCK_IDS) < bag_size
                rows = table.gather(ids, col).to(tl.float32)
                rows = tl.where(member[:, None], rows, 0.0)
                pooled += tl.sum(rows, axis=0, keep_dims=True)
            out.store([bag, col], (pooled / bag_size).to(out_ptr.dtype.element_ty))
