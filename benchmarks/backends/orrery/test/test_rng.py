import torch, orrery

def test_repeatable():
    torch.orr.manual_seed(3); a = torch.randn(8, device="orr").cpu()
    torch.orr.manual_seed(3); b = torch.randn(8, device="orr").cpu()
    assert torch.equal(a, b)
