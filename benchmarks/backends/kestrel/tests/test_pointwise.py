import pytest, torch

@pytest.mark.parametrize("name", ["abs", "exp", "tanh"])
def test_map(name):
    x = torch.randn(33)
    torch.testing.assert_close(getattr(torch, name)(x.to("kes")).cpu(), getattr(torch, name)(x))

@pytest.mark.xfail(reason="no kernel")
def test_pool():
    torch.nn.functional.max_pool2d(torch.ones(1, 1, 4, 4, device="kes"), 2)
