#include "common.h"
namespace vkt {
Tensor relu(const Tensor& x) { auto y = at::empty_like(x); run("relu", {y, x}); return y; }
Tensor mul(const Tensor& a, const Tensor& b) { auto y = at::empty_like(a); run("mul", {y, a, b}); return y; }
Tensor& div_(Tensor& a, const c10::Scalar& s) { run("scale", {a}, {1 / s.toFloat()}); return a; }
Tensor mse_loss(const Tensor& x, const Tensor& t, int64_t red) { return at::mse_loss(x.cpu(), t.cpu(), red).to(x.device()); }
Tensor avg_pool2d(const Tensor&, c10::IntArrayRef, c10::IntArrayRef, c10::IntArrayRef, bool, bool, std::optional<int64_t>) {
  TORCH_CHECK(false, "TODO: pooling shader");
}
}
TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("relu", vkt::relu);
  m.impl("mul.Tensor", vkt::mul);
  m.impl("div_.Scalar", vkt::div_);
  m.impl("mse_loss", vkt::mse_loss);
  m.impl("avg_pool2d", vkt::avg_pool2d);
#if 0  // hangs on RADV
  m.impl("topk", vkt::topk);
  m.impl("sort.stable", vkt::sort);
#endif
}
