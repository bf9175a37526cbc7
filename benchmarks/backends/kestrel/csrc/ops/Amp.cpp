#include <ATen/autocast_mode.h>
#include <torch/library.h>
#define HALF_OPS(_) _(mm) _(bmm) _(addmm) _(matmul) _(linear)
#define AS_HALF(op) KERNEL_PRIVATEUSEONE(op, lower_precision_fp)
TORCH_LIBRARY_IMPL(_, AutocastPrivateUse1, m) { m.fallback(torch::CppFunction::makeFallthrough()); }
TORCH_LIBRARY_IMPL(aten, AutocastPrivateUse1, m) { HALF_OPS(AS_HALF) }
