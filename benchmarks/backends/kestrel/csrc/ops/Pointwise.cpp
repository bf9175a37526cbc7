#include "Common.h"
namespace kes {
using at::Tensor;
#define UNARY(op, mode) \
  Tensor& op##_out(const Tensor& x, Tensor& y) { y.resize_(x.sizes()); KES_OK(kdnnMap(queue(), KDNN_##mode, view(x), view(y))); return y; }
#define COMPARE(op, mode) \
  Tensor& op##_tt(const Tensor& a, const Tensor& b, Tensor& y) { y.resize_(at::infer_size(a.sizes(), b.sizes())); KES_OK(kdnnCompare(queue(), KDNN_##mode, view(a), view(b), view(y))); return y; } \
  Tensor& op##_ts(const Tensor& a, const at::Scalar& b, Tensor& y) { return op##_tt(a, at::scalar_tensor(b, a.options()), y); }
#include "Pointwise.def"
#undef UNARY
#undef COMPARE
Tensor relu(const Tensor& x) { auto y = at::empty_like(x); KES_OK(kdnnMap(queue(), KDNN_RELU, view(x), view(y))); return y; }
Tensor& gelu_out(const Tensor& x, c10::string_view how, Tensor& y) { KES_OK(kdnnGelu(queue(), how == "tanh", view(x), view(y))); return y; }
template <bool Log> Tensor& softmax_out(const Tensor& x, int64_t dim, bool, Tensor& y) { KES_OK(kdnnSoftmax(queue(), Log, dim, view(x), view(y))); return y; }
template <int Sign> Tensor& axpy_out(const Tensor& a, const Tensor& b, const at::Scalar& k, Tensor& y) { KES_OK(kdnnAxpy(queue(), view(a), Sign * k.toDouble(), view(b), view(y))); return y; }
template <kdnnZipMode M> Tensor& zip_out(const Tensor& a, const Tensor& b, Tensor& y) { KES_OK(kdnnZip(queue(), M, view(a), view(b), view(y))); return y; }
#define KES_FORALL_ZIP(_) \
  _("mul.out", MUL) _("div.out", DIV) _("remainder.Tensor_out", FLOORMOD) \
  _("pow.Tensor_Tensor_out", POW) _("maximum.out", MAX) _("minimum.out", MIN)
KES_OPS(m) {
#define UNARY(op, mode) m.impl(#op ".out", op##_out);
#define COMPARE(op, mode) m.impl(#op ".Tensor_out", op##_tt); m.impl(#op ".Scalar_out", op##_ts);
#include "Pointwise.def"
#define BIND(schema, mode) m.impl(schema, zip_out<KDNN_##mode>);
  KES_FORALL_ZIP(BIND)
  m.impl("add.out", axpy_out<1>);
  m.impl("sub.out", axpy_out<-1>);
}
KES_KERNEL("relu", relu)
KES_KERNEL("gelu.out", gelu_out)
KES_KERNEL("_softmax.out", softmax_out<false>)
KES_KERNEL("_log_softmax.out", softmax_out<true>)
}
