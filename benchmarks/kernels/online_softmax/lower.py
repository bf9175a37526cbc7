from .spyre import online_softmax_spyre

_SIZES = {"src_stride": "i32", "dst_stride": "i32", "height": "i32", "width": "i32"}

VARIANTS = {
    "half": {
        "KERNEL": online_softmax_spyre,
        "SIGNATURE": {"dst": "*fp16", "src": "*fp16", **_SIZES},
        "CONSTEXPRS": {"ROWS": 16, "TILE": 128},
        "GRID": [32],
    },
    "single": {
        "KERNEL": online_softmax_spyre,
        "SIGNATURE": {"dst": "*fp32", "src": "*fp32", **_SIZES},
        "CONSTEXPRS": {"ROWS": 8, "TILE": 64},
        "GRID": [16],
    },
}
