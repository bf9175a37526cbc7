#include "gpu.h"
#include <ATen/EmptyTensor.h>
#include <torch/library.h>
using namespace at;
namespace {
[[noreturn]] void later(const char* what) { throw std::runtime_error(std::string("tidepool: todo ") + what); }
Tensor make(IntArrayRef size, std::optional<ScalarType> t, std::optional<Layout>, std::optional<Device>, std::optional<bool>, std::optional<MemoryFormat> f) {
  return detail::empty_generic(size, tp::buffers(), DispatchKeySet(DispatchKey::PrivateUse1), t.value_or(kFloat), f);
}
Tensor move_bytes(const Tensor& src, const Tensor& dst, bool) {
  if (src.is_cpu()) tp::dev.GetQueue().WriteBuffer(tp::buf(dst), 0, src.contiguous().data_ptr(), src.nbytes());
  else if (dst.is_cpu()) tp::readback(src, dst.data_ptr());
  else tp::run("blit", {dst, src}, src.numel());
  return dst;
}
Scalar scalar(const Tensor& t) { float v; tp::readback(t, &v); return v; }
Tensor shade(const char* entry, const Tensor& x) { auto y = at::empty(x.sizes(), x.options()); tp::run(entry, {y, x}, y.numel()); return y; }
Tensor times(const Tensor& a, const Tensor& b) { auto y = at::empty(a.sizes(), a.options()); tp::run("mul", {y, a, b}, y.numel()); return y; }
Tensor less_gpu(const Tensor& a, const Tensor& b) { return at::lt(a.cpu(), b.cpu()).to(a.device()); }
Tensor equal_gpu(const Tensor& a, const Tensor& b) { return at::eq(a.cpu(), b.cpu()).to(a.device()); }
Tensor pool(const Tensor&, IntArrayRef, IntArrayRef, IntArrayRef, IntArrayRef, bool) { later("max_pool2d"); }
Tensor lookup(const Tensor&, const Tensor&, int64_t, bool, bool) { later("embedding"); }
std::tuple<Tensor, Tensor> best(const Tensor& x, int64_t k, int64_t, bool, bool) {
  TORCH_WARN_ONCE("topk needs a bitonic sort shader");
  later("topk");
}
}
TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("empty.memory_format", make);
  m.impl("_copy_from", move_bytes);
  m.impl("_copy_from_and_resize", [](const Tensor& s, const Tensor& d) { d.resize_(s.sizes()); return move_bytes(s, d, false); });
  m.impl("_local_scalar_dense", scalar);
  m.impl("relu", [](const Tensor& x) { return shade("relu", x); });
  m.impl("sigmoid", [](const Tensor& x) { return shade("sigmoid", x); });
  m.impl("mul.Tensor", times);
  m.impl("lt.Tensor", less_gpu);
  m.impl("eq.Tensor", equal_gpu);
  m.impl("max_pool2d", pool);
  m.impl("embedding", lookup);
  m.impl("topk", best);
  /* m.impl("convolution_overrideable", conv);
     m.impl("native_batch_norm", bn); */
}
