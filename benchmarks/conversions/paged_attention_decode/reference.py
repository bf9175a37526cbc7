"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch


def inputs(size_index):
    torch.manual_seed(size_index)
    lengths, kv_heads, group, dim = [
        ([32, 16], 2, 4, 32),
        ([5, 17, 1, 9, 20, 3, 16, 7, 2, 33, 11], 3, 2, 16),
        ([83, 7, 30], 2, 18, 32),
    ][size_index]
    pad = 8 * (size_index == 2)
    seqs, max_pages = len(lengths), 8 if size_index == 2 else 4
    pages = seqs * max_pages
    query = torch.randn(seqs, kv_heads * group, dim + pad).half()[..., :dim]
    keys, values = (torch.randn(pages, kv_heads, 16, dim + 2 * pad).half()[..., :dim] for _ in range(2))
    tables = torch.randperm(pages, dtype=torch.int32).view(seqs, max_pages)[:, : 6 if pad else 4]
    return query, keys, values, tables, torch.tensor(lengths, dtype=torch.int32)


def original(wrapper, *args):
    return wrapper.paged_attention_decode(*args, wrapper.DecodeConfig(use_spyre=False))


def converted(wrapper, *args):
    return wrapper.paged_attention_decode(*args)


def expected(query, keys, values, tables, lengths):
    rows, group = [], query.shape[1] // keys.shape[1]
    for q, table, length in zip(query.float(), tables.long(), lengths.tolist()):
        k, v = (
            c[table].float().transpose(0, 1).flatten(1, 2)[:, :length].repeat_interleave(group, 0)
            for c in (keys, values)
        )
        probs = (torch.einsum("hd,hnd->hn", q, k) * q.shape[-1] ** -0.5).softmax(-1)
        rows.append(torch.einsum("hn,hnd->hd", probs, v))
    return torch.stack(rows).half()
