# What a launcher does with PyTorch's tensors, for replay. A name that starts with a dot is a method or an attribute.
# Anything else that is made from a tensor counts as another input.
tables:
  tensors:
    torch.empty: {makes: empty}
    torch.zeros: {makes: filled, fill: 0}
    torch.ones: {makes: filled, fill: 1}
    torch.full: {makes: filled}
    torch.randn: {makes: supplied}
    torch.rand: {makes: supplied}
    torch.empty_like: {makes: empty, like: true}
    torch.zeros_like: {makes: filled, fill: 0, like: true}
    torch.ones_like: {makes: filled, fill: 1, like: true}
    torch.full_like: {makes: filled, like: true}
    torch.randn_like: {makes: supplied, like: true}
    torch.rand_like: {makes: supplied, like: true}
    .new_empty: {makes: empty}
    .new_zeros: {makes: filled, fill: 0}
    .new_ones: {makes: filled, fill: 1}
    .new_full: {makes: filled}

    torch.finfo: {limits: true}
    torch.iinfo: {limits: true}

    .shape: {is: extents, attribute: true}
    .ndim: {is: rank, attribute: true}
    .dtype: {is: element_type, attribute: true}
    .T: {is: transposed, attribute: true}
    .mT: {is: transposed, attribute: true}
    .data: {is: itself, attribute: true}
    .size: {is: extents}
    .stride: {is: strides}
    .dim: {is: rank}
    .numel: {is: count}
    .nelement: {is: count}
    torch.numel: {is: count}
    .element_size: {is: element_bytes}
    .is_contiguous: {is: packed}
    .contiguous: {is: contiguous}
    .clone: {is: copied}
    torch.clone: {is: copied}
    .detach: {is: itself}
    .cuda: {is: itself}
    .cpu: {is: itself}
    .requires_grad_: {is: itself}
    .to: {is: converted}
    .type: {is: converted}
    .type_as: {is: converted}
    .view: {is: reshaped}
    .reshape: {is: reshaped}
    torch.reshape: {is: reshaped}
    .view_as: {is: reshaped_as}
    .reshape_as: {is: reshaped_as}
    .flatten: {is: flattened}
    .ravel: {is: flattened}
    torch.flatten: {is: flattened}
    .t: {is: transposed}
    .transpose: {is: transposed}
    torch.transpose: {is: transposed}
    .permute: {is: permuted}
    torch.permute: {is: permuted}
    .unsqueeze: {is: unsqueezed}
    .squeeze: {is: squeezed}
    .expand: {is: expanded}
    .expand_as: {is: expanded}
    .broadcast_to: {is: expanded}
    .chunk: {is: chunks}
    torch.chunk: {is: chunks}
    .split: {is: pieces}
    torch.split: {is: pieces}
    torch.nn.functional.pad: {is: padded}
    .sum: {is: summed}
    torch.sum: {is: summed}
    .zero_: {is: overwritten}
    .fill_: {is: overwritten}
    .copy_: {is: overwritten}
