"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch

from .original import gather_kv_pages_kernel


def inputs(size_index):
    torch.manual_seed(size_index)
    seqs, max_pages, pages, *page = [(2, 8, 20, 4, 2, 16), (7, 11, 31, 3, 3, 24), (3, 7, 13, 5, 2, 8)][size_index]
    pad = int(size_index == 2)
    k, v = (torch.randn(pages, 1 + i * pad, *page).half()[:, 0] for i in (1, 2))
    table = torch.randint(pages, (seqs, max_pages), dtype=torch.int32)
    table[0, -2:] = -1
    table[0, 1], table[-1, -1] = 0, pages - 1
    return k, v, table


def original(wrapper, k, v, table):
    seqs, max_pages = table.shape
    keys, values = (k.new_empty(seqs, max_pages * k.shape[1], *k.shape[2:]) for _ in "kv")
    gather_kv_pages_kernel[(seqs, max_pages)](
        k, v, table, keys, values, k.stride(0), v.stride(0), max_pages, k[0].numel(), BLOCK_SIZE=128
    )
    return keys, values


def converted(wrapper, *args):
    return wrapper.gather_kv(*args)


def expected(k, v, table):
    return [(cache[table.long()] * (table >= 0)[..., None, None, None]).flatten(1, 2) for cache in (k, v)]
