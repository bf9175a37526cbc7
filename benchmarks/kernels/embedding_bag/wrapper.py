import torch

from .spyre import embedding_bag_spyre as kernel

BLOCK = 32


def embedding_bag(table, ids):
    vocab, dim = table.shape
    n_bags, bag_size = ids.shape
    ids = ids.to(torch.int32).contiguous()
    out = table.new_empty((n_bags, dim))
    kernel[(32,)](table, ids, out, n_bags, vocab, bag_size, dim, table.stride(0), out.stride(0), BLOCK, BLOCK)
    return out
