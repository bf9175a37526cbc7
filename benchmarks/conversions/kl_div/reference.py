"""Three small problems, the two ways to run them, and the answer in PyTorch."""

import torch


def inputs(size_index):
    torch.manual_seed(size_index)
    rows, cols = [(8, 128), (134, 72), (11, 148)][size_index]
    reduction, log_target = [("sum", False), ("batchmean", True), ("none", False)][size_index]
    dtype = torch.float16 if size_index == 1 else torch.float32
    pad = 4 * (size_index == 2)
    y_pred = torch.randn(rows, cols + pad).log_softmax(1).to(dtype)[:, :cols]
    y_true = (2 * torch.randn(rows, cols + 2 * pad)).log_softmax(1)
    if not log_target:
        y_true = y_true.exp() * (torch.rand_like(y_true) > 0.1)
    return y_pred, y_true.to(dtype)[:, :cols], reduction, log_target


def original(wrapper, *args):
    return wrapper.kl_div(*args, target="gpu")


def converted(wrapper, *args):
    return wrapper.kl_div(*args)


def expected(y_pred, y_true, reduction, log_target):
    return torch.nn.functional.kl_div(y_pred.float(), y_true.float(), reduction=reduction, log_target=log_target)
