import torch, basalt

def test_event_order():
    a, b = torch.xpu.Event(True), torch.xpu.Event(True)
    a.record(); torch.empty(1 << 20, device="xpu").exp(); b.record(); b.synchronize()
    assert a.elapsed_time(b) > 0
