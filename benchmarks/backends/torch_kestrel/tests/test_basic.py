import torch


def test_compare():
    x = torch.arange(6.0)
    assert torch.equal((x.to("kestrel") > 2).cpu(), x > 2)


def test_seed():
    torch.kestrel.manual_seed(4)
    assert torch.kestrel.initial_seed() == 4
