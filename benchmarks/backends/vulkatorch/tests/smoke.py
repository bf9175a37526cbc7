import torch
import vulkatorch

x = torch.ones(4, device="vk")
assert torch.equal(torch.relu(x).cpu(), torch.ones(4))
