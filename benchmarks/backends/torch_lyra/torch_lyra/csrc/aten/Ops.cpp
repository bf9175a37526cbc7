#include "../generated/LPUNativeFunctions.h"
#include "../core/Runtime.h"
#include <lydnn_torch.h>
namespace lyra {
using at::Tensor;
using lydnn::D;
Tensor LPUNativeFunctions::empty(at::IntArrayRef s, std::optional<at::ScalarType> t, std::optional<at::Layout>, std::optional<at::Device>, std::optional<bool>, std::optional<at::MemoryFormat> f) {
  return at::detail::empty_generic(s, c10::GetAllocator(kLPU), c10::DispatchKeySet(c10::DispatchKey::PrivateUse1), c10::dtype_or_default(t), f);
}
#define DEFINE_UNARY(op, mode) \
  Tensor& LPUNativeFunctions::op##_out(const Tensor& x, Tensor& out) { \
    LY_CHECK(lydnnUnary(queue(), mode, D(x), D(out))); \
    return out; \
  }
DEFINE_UNARY(abs, LYDNN_ABS)
DEFINE_UNARY(neg, LYDNN_NEG)
DEFINE_UNARY(exp, LYDNN_EXP)
DEFINE_UNARY(log, LYDNN_LOG)
DEFINE_UNARY(sqrt, LYDNN_SQRT)
DEFINE_UNARY(sin, LYDNN_SIN)
DEFINE_UNARY(cos, LYDNN_COS)
DEFINE_UNARY(tanh, LYDNN_TANH)
DEFINE_UNARY(sigmoid, LYDNN_SIGMOID)
DEFINE_UNARY(silu, LYDNN_SWISH)
Tensor LPUNativeFunctions::relu(const Tensor& x) { auto y = at::empty_like(x); LY_CHECK(lydnnUnary(queue(), LYDNN_RELU, D(x), D(y))); return y; }
Tensor& LPUNativeFunctions::gelu_out(const Tensor& x, c10::string_view a, Tensor& y) { LY_CHECK(lydnnGelu(queue(), a == "tanh", D(x), D(y))); return y; }
Tensor& LPUNativeFunctions::_softmax_out(const Tensor& x, int64_t d, bool, Tensor& y) { LY_CHECK(lydnnSoftmax(queue(), false, d, D(x), D(y))); return y; }
Tensor& LPUNativeFunctions::_log_softmax_out(const Tensor& x, int64_t d, bool, Tensor& y) { LY_CHECK(lydnnSoftmax(queue(), true, d, D(x), D(y))); return y; }
static Tensor& gemm(const Tensor& a, const Tensor& b, Tensor& c, float alpha, float beta) {
  c10::DeviceGuard g(a.device());
  LY_CHECK(lydnnGemm(queue(), alpha, D(a), D(b), beta, D(c)));
  return c;
}
Tensor& LPUNativeFunctions::mm_out(const Tensor& a, const Tensor& b, Tensor& c) { return gemm(a, b, c, 1, 0); }
Tensor& LPUNativeFunctions::bmm_out(const Tensor& a, const Tensor& b, Tensor& c) { return gemm(a, b, c, 1, 0); }
Tensor& LPUNativeFunctions::addmm_out(const Tensor& bias, const Tensor& a, const Tensor& b, const at::Scalar& beta, const at::Scalar& alpha, Tensor& c) {
  c.copy_(bias);
  return gemm(a, b, c, alpha.toFloat(), beta.toFloat());
}
Tensor LPUNativeFunctions::convolution_overrideable(const Tensor& x, const Tensor& w, const std::optional<Tensor>& b, at::IntArrayRef st, at::IntArrayRef pad, at::IntArrayRef dil, bool transposed, at::IntArrayRef opad, int64_t groups) {
  lydnn::ConvNd conv(st, pad, dil, opad, groups, transposed);
  auto y = at::empty(conv.outputShape(D(x), D(w)), x.options());
  LY_CHECK(conv.run(queue(), D(x), D(w), D(b), D(y)));
  return y;
}
Tensor LPUNativeFunctions::_copy_from(const Tensor& s, const Tensor& d, bool async) {
  LY_CHECK(lydnnTransform(queue(), D(s), D(d)));
  if (!async) LY_CHECK(lyQueueSync(queue()));
  return d;
}
Tensor LPUNativeFunctions::_copy_from_and_resize(const Tensor& s, const Tensor& d) { d.resize_as_(s); return _copy_from(s, d, false); }
at::Scalar LPUNativeFunctions::_local_scalar_dense(const Tensor& x) {
  at::Scalar r;
  AT_DISPATCH_ALL_TYPES(x.scalar_type(), "item", [&] { scalar_t v; LY_CHECK(lyMemcpyDtoH(&v, x.data_ptr(), sizeof v)); r = v; });
  return r;
}
Tensor LPUNativeFunctions::as_strided(const Tensor& x, at::IntArrayRef s, at::IntArrayRef t, std::optional<int64_t> o) { return at::native::as_strided_tensorimpl(x, s, t, o); }
Tensor LPUNativeFunctions::view(const Tensor& x, at::IntArrayRef s) { return at::native::view(x, s); }
}
