from . import spyre

_POINTERS = {"DY": "*fp16", "XHAT": "*fp16", "DW": "*fp32", "DB": "*fp32"}
_BASE = {
    "KERNEL": spyre.column_sums_spyre,
    "SIGNATURE": {**_POINTERS, "M": "i32", "N": "i32", "stride": "i32"},
    "GRID": (32,),
}


def _with_blocks(rows, cols):
    variant = dict(_BASE)
    variant["CONSTEXPRS"] = {"BLOCK_M": rows, "BLOCK_N": cols}
    return variant


VARIANTS = {"small": _with_blocks(32, 64), "large": _with_blocks(128, 256)}
