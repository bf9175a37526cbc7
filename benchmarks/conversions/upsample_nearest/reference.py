"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch

from .spyre import upsample_nearest2d_spyre


def inputs(size_index):
    torch.manual_seed(size_index)
    N, H, W, C = [(2, 2, 3, 32), (3, 3, 4, 24), (5, 4, 2, 20)][size_index]
    dtype = torch.float16 if size_index == 1 else torch.float32
    pad = int(size_index == 2)
    x = torch.randn(N, H + pad, W + pad, C + 4 * pad).to(dtype)[:, :H, :W, :C]
    return x.permute(0, 3, 1, 2), *[(None, 2.0), ((5, 9), None), ((3, 5), None)][size_index]


def original(wrapper, *args):
    return wrapper.upsample_nearest2d(*args)


def converted(wrapper, image, size, scale_factor):
    x = image.permute(0, 2, 3, 1)
    N, IH, IW, C = x.shape
    OH, OW, *steps = wrapper.resolve_size((IH, IW), size, scale_factor)
    out = x.new_empty(N, OH, OW, C)
    upsample_nearest2d_spyre[(32,)](x, out, N, IH, IW, OH, OW, C, *steps, *x.stride()[:3], BLOCK_N=2, BLOCK_C=16)
    return out.permute(0, 3, 1, 2)


def expected(image, size, scale_factor):
    return torch.nn.functional.interpolate(image.float(), size, scale_factor, mode="nearest").to(image.dtype)
