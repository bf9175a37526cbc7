#include <ATen/native/CPUFallback.h>
#include <bsl/loops.h>
#include <torch/library.h>
namespace {
void on_host(const c10::OperatorHandle& op, torch::jit::Stack* s) { at::native::cpu_fallback(op, s); }
at::Tensor copy_from(const at::Tensor& s, const at::Tensor& d, bool async) { bsl::strided_copy(d, s, async); return d; }
at::Tensor copy_resize(const at::Tensor& s, const at::Tensor& d) { return copy_from(s, d.resize_as_(s), false); }
at::Tensor rope(const at::Tensor& x, const at::Tensor& f) { auto y = at::empty_like(x); bsl::rotary(x, f, y); return y; }
}
TORCH_LIBRARY_IMPL(aten, XPU, m) {
  m.impl("_copy_from", copy_from);
  m.impl("_copy_from_and_resize", copy_resize);
  for (const char* name : {"sum.IntList_out", "mean.out", "argmax.out", "linalg_eig"})
    m.impl(name, torch::CppFunction::makeFromBoxedFunction<&on_host>());
}
TORCH_LIBRARY(basalt, m) { m.def("rope(Tensor x, Tensor freqs) -> Tensor"); }
TORCH_LIBRARY_IMPL(basalt, XPU, m) { m.impl("rope", rope); }
