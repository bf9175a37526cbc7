import torch


def test_add():
    a = torch.rand(4)
    torch.testing.assert_close((a.to("ember") + 1).cpu(), a + 1)


def test_topk():
    assert torch.tensor([1.0, 3.0]).to("ember").topk(1).values.item() == 3
