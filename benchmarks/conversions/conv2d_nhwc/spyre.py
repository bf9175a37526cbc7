"""Channels-last convolution. A tile is one output pixel of several images, by output channels. The filter is HWIO."""

import triton
import triton.language as tl


@triton.jit
def conv2d_nhwc_spyre(
    x_ptr,
    w_ptr,
    b_ptr,
    y_ptr,
    N,
    H,
    W,
    C,
    P,
    Q,
    F,
    R,
    S,
    stride_h,
    stride_w,
    pad_h,
    pad_w,
    dilation_h,
    dilation_w,
    sxn,
    sxh,
    sxw,
    syn,
    syh,
    syw,
    HAS_BIAS: tl.constexpr,
    TILE_N: tl.constexpr,
    TILE_C: tl.constexpr,
    TILE_F: tl.constexpr,
):
    x_desc = tl.make_tensor_descriptor(x_ptr, [N, H, W, C], [sxn, sxh, sxw, 1], [TILE_N, 1, 1, TILE_C])
    w_desc = tl.make_tensor_descriptor(w_ptr, [R * S, C, F], [C * F, F, 1], [1, TILE_C, TILE_F])
    y_desc = tl.make_tensor_descriptor(y_ptr, [N, P, Q, F], [syn, syh, syw, 1], [TILE_N, 1, 1, TILE_F])

    f_tiles = tl.cdiv(F, TILE_F)
    work = tl.cdiv(N, TILE_N) * P * Q * f_tiles
    per_core = (work + tl.num_programs(0) - 1) // tl.num_programs(0)
    start = tl.program_id(0) * per_core
    stop = tl.minimum(start + per_core, work)

    for tile in range(start, stop):
        f0 = tile % f_tiles * TILE_F
        pixel = tile // f_tiles
        q = pixel % Q
        p = pixel // Q % P
        n0 = pixel // (P * Q) * TILE_N

        acc = tl.zeros((TILE_N, TILE_F), dtype=tl.float32)
        for r in range(R):
            h = p * stride_h - pad_h + r * dilation_h
            for s in range(S):
                w = q * stride_w - pad_w + s * dilation_w
                if (h >= 0) & (h < H) & (w >= 0) & (w < W):
                    for c0 in range(0, C, TILE_C):
                        images = x_desc.load([n0, h, w, c0]).reshape(TILE_N, TILE_C)
                        # [gap] rank-reduced load — one tap of the filter is used as a matrix
                        taps = w_desc.load([r * S + s, c0, f0]).reshape(TILE_C, TILE_F)
                        acc = tl.dot(images, taps, acc)
        if HAS_BIAS:
            b_desc = tl.make_tensor_descriptor(b_ptr, [F], [1], [TILE_F])
            acc += b_desc.load([f0]).to(tl.float32)[None, :]
        y_desc.store([n0, p, q, f0], acc.to(y_ptr.dtype.element_ty).reshape(TILE_N, 1, 1, TILE_F))
