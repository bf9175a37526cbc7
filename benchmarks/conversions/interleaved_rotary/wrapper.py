import torch
from torch import nn

from .spyre import rotary_interleaved_spyre


class RotaryEmbedding(nn.Module):
    """GPT-J style rotary embedding over the first `rotary_dim` features of each head."""

    GRID = (32,)

    def __init__(self, head_size, rotary_dim, max_position, base=10000.0):
        super().__init__()
        assert rotary_dim <= head_size and rotary_dim % 8 == 0
        self.head_size = head_size
        self.rotary_dim = rotary_dim
        inv_freq = base ** (-torch.arange(0, rotary_dim, 2, dtype=torch.float32) / rotary_dim)
        angles = torch.outer(torch.arange(max_position, dtype=torch.float32), inv_freq)
        self.register_buffer("cos_sin_cache", torch.cat((angles.cos(), angles.sin()), dim=-1), persistent=False)

    def _rotate(self, x, positions, inverse):
        n_tokens = positions.numel()
        x = x.view(n_tokens, -1, self.head_size)
        cache = self.cos_sin_cache
        rotary_interleaved_spyre[self.GRID](
            x,
            cache,
            positions,
            n_tokens,
            x.shape[1],
            self.rotary_dim // 2,
            cache.shape[0],
            x.stride(0),
            x.stride(1),
            cache.stride(0),
            INVERSE=inverse,
            BLOCK_TOKENS=8,
            BLOCK_PAIRS=16,
        )

    def forward(self, positions, query, key=None, inverse=False):
        """query and key are [tokens, heads * head_size], and are changed in place."""
        positions = positions.flatten().int().contiguous()
        self._rotate(query, positions, inverse)
        if key is not None:
            self._rotate(key, positions, inverse)
        return query, key
