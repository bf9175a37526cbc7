"""Allocation for the permuted copy. The caller launches the kernel."""


def allocate_permuted(x):
    """An empty [batch, heads, dim, tokens] tensor for x, with each row starting on a 16-byte boundary."""
    batch, tokens, heads, dim = x.shape
    per_row = 16 // x.element_size()
    padded = (tokens + per_row - 1) // per_row * per_row
    return x.new_empty(batch, heads, dim, padded)[..., :tokens]
