import torch

def test_sum():
    x = torch.rand(4, 5)
    torch.testing.assert_close(x.to("lumen").sum(1).cpu(), x.sum(1), atol=1e-2, rtol=1e-2)
