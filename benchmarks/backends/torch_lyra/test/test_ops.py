import pytest
import torch
import torch_lyra


@pytest.mark.parametrize("op", [torch.exp, torch.tanh, torch.relu])
def test_unary(op):
    x = torch.randn(32)
    torch.testing.assert_close(op(x.lpu()).cpu(), op(x))


@pytest.mark.skip("lydnn 4.3")
def test_sort():
    torch.randn(8).lpu().sort()
