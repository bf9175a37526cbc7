from .spyre import cross_entropy_spyre

_PLAIN = {
    "KERNEL": cross_entropy_spyre,
    "SIGNATURE": {
        "logits_ptr": "*bf16",
        "logits_stride": "i32",
        "labels_ptr": "*i32",
        "loss_ptr": "*fp32",
        "lse_ptr": "*fp32",
        "n_rows": "i32",
        "n_classes": "i32",
        "cap": "fp32",
    },
    "CONSTEXPRS": {"ROWS": 8, "WIDTH": 512, "SOFTCAP": False},
    "GRID": [32],
}

VARIANTS = {
    "plain": _PLAIN,
    "capped": {**_PLAIN, "CONSTEXPRS": {"ROWS": 16, "WIDTH": 256, "SOFTCAP": True}},
}
