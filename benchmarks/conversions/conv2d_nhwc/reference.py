"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch

# (batch, height, width, channels), (output channels, filter height, filter width), stride, padding, dilation
PROBLEMS = [
    ((2, 3, 4, 16), (16, 3, 3), 1, 1, 1),
    ((18, 4, 5, 24), (24, 2, 2), (2, 1), (1, 0), (1, 2)),
    ((3, 5, 7, 24), (24, 2, 3), (1, 3), (0, 2), (3, 1)),
]


def inputs(size_index):
    torch.manual_seed(size_index)
    (N, H, W, C), (F, R, S), *geometry = PROBLEMS[size_index]
    pad = int(size_index == 2)
    x = torch.randn(N, H + pad, W + pad, C + 8 * pad).half()[:, :H, :W, :C]
    return x, torch.randn(F, C, R, S).half(), torch.randn(F).half() if size_index else None, *geometry


def original(wrapper, x, *layer):
    return wrapper.Conv2dNHWC(*layer).forward_cuda(x)


def converted(wrapper, x, *layer):
    return wrapper.Conv2dNHWC(*layer).forward_spyre(x)


def expected(x, weight, bias, *geometry):
    bias = None if bias is None else bias.float()
    y = torch.nn.functional.conv2d(x.float().permute(0, 3, 1, 2), weight.float(), bias, *geometry)
    return y.permute(0, 2, 3, 1).half()
