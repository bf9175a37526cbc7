import torch
import triton
from torch import nn

from .original import conv2d_nhwc_kernel
from .spyre import conv2d_nhwc_spyre


def _pair(value):
    return (value, value) if isinstance(value, int) else tuple(value)


def conv_output_size(size, kernel, stride, padding, dilation):
    return (size + 2 * padding - dilation * (kernel - 1) - 1) // stride + 1


class Conv2dNHWC(nn.Module):
    """Half-precision inference on [batch, height, width, channels]. The weight is OIHW, as in nn.Conv2d."""

    def __init__(self, weight, bias=None, stride=1, padding=0, dilation=1):
        super().__init__()
        self.register_buffer("weight", weight)
        self.register_buffer("bias", bias)
        self.stride = _pair(stride)
        self.padding = _pair(padding)
        self.dilation = _pair(dilation)

    def _prepare(self, x):
        out_c, in_c, kernel_h, kernel_w = self.weight.shape
        assert x.dtype == torch.float16 and self.weight.dtype == torch.float16
        assert x.shape[3] == in_c and x.stride(3) == 1
        out_h = conv_output_size(x.shape[1], kernel_h, self.stride[0], self.padding[0], self.dilation[0])
        out_w = conv_output_size(x.shape[2], kernel_w, self.stride[1], self.padding[1], self.dilation[1])
        y = torch.empty(x.shape[0], out_h, out_w, out_c, dtype=x.dtype, device=x.device)
        return self.weight.permute(2, 3, 1, 0).contiguous(), y

    def forward_cuda(self, x):
        filters, y = self._prepare(x)
        batch, out_h, out_w, out_c = y.shape
        grid = (triton.cdiv(batch * out_h * out_w, 64), triton.cdiv(out_c, 32))
        conv2d_nhwc_kernel[grid](
            x,
            filters,
            y if self.bias is None else self.bias,
            y,
            *x.shape,
            out_h,
            out_w,
            out_c,
            *x.stride()[:-1],
            *y.stride()[:-1],
            *self.stride,
            *self.padding,
            *self.dilation,
            KERNEL_H=filters.shape[0],
            KERNEL_W=filters.shape[1],
            HAS_BIAS=self.bias is not None,
            BLOCK_PIXELS=64,
            BLOCK_CI=32,
            BLOCK_CO=32,
            num_warps=4,
            num_stages=2,
        )
        return y

    def forward_spyre(self, x):
        filters, y = self._prepare(x)
        conv2d_nhwc_spyre[(32,)](
            x,
            filters,
            y if self.bias is None else self.bias,
            y,
            *x.shape,
            *y.shape[1:],
            *filters.shape[:2],
            *self.stride,
            *self.padding,
            *self.dilation,
            *x.stride()[:-1],
            *y.stride()[:-1],
            HAS_BIAS=self.bias is not None,
            TILE_N=16,
            TILE_C=16,
            TILE_F=16,
        )
        return y

    def forward(self, x):
        return self.forward_cuda(x) if x.is_cuda else self.forward_spyre(x)
