import pytest, torch

def test_conv():
    layer, x = torch.nn.Conv2d(3, 4, 3), torch.randn(1, 3, 8, 8)
    want = layer(x)
    torch.testing.assert_close(layer.to("far")(x.to("far")).cpu(), want)

def test_pool_is_refused():
    with pytest.raises(NotImplementedError):
        torch.nn.functional.avg_pool2d(torch.empty(1, 1, 4, 4, device="far"), 2)
