import torch

from .original import accumulate_embedding_grad


def flatten_tokens(grad_output, input_ids):
    return grad_output.flatten(0, -2), input_ids.reshape(-1).to(torch.int32).contiguous()


def embedding_backward(grad_output, input_ids, num_embeddings, padding_idx=None, main_grad=None):
    """Returns the table's gradient in fp32. With `main_grad`, it accumulates there."""
    grad_rows, indices = flatten_tokens(grad_output, input_ids)
    if main_grad is None:
        main_grad = torch.zeros(num_embeddings, grad_rows.shape[1], dtype=torch.float32, device=grad_rows.device)
    accumulate_embedding_grad(grad_rows, indices, main_grad, -1 if padding_idx is None else padding_idx)
    return main_grad
