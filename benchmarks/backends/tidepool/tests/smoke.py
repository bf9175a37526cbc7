import torch, tidepool
x = torch.tensor([-1.0, 2.0])
assert torch.equal(x.to("wgpu").relu().cpu(), x.relu())
