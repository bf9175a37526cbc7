#include "Common.h"
#include <ATen/EmptyTensor.h>
namespace kes {
using at::Tensor; using std::optional;
static const c10::DispatchKeySet keys(c10::DispatchKey::PrivateUse1);
Tensor empty(at::IntArrayRef s, optional<at::ScalarType> t, optional<at::Layout>, optional<at::Device> d, optional<bool>, optional<at::MemoryFormat> f) {
  c10::OptionalDeviceGuard g(d);
  return at::detail::empty_generic(s, deviceHeap(), keys, c10::dtype_or_default(t), f);
}
Tensor strided(at::IntArrayRef s, at::IntArrayRef st, optional<at::ScalarType> t, optional<at::Layout>, optional<at::Device>, optional<bool>) {
  return at::detail::empty_strided_generic(s, st, deviceHeap(), keys, c10::dtype_or_default(t));
}
Tensor transfer(const Tensor& src, const Tensor& dst, bool async) { KES_OK(kdnnCopy(queue(), view(src), view(dst))); if (!async) KES_OK(krtQueueWait(queue())); return dst; }
Tensor transferResized(const Tensor& src, const Tensor& dst) { dst.resize_(src.sizes()); return transfer(src, dst, false); }
at::Scalar item(const Tensor& t) { double v; KES_OK(kdnnReadScalar(queue(), view(t), &v)); return v; }
Tensor& fill(Tensor& t, const at::Scalar& v) { KES_OK(kdnnFill(queue(), view(t), v.toDouble())); return t; }
Tensor& zero(Tensor& t) { return fill(t, 0); }
Tensor& gemm(const Tensor& a, const Tensor& b, Tensor& y) { KES_OK(kdnnGemm(queue(), 1, view(a), view(b), 0, view(y))); return y; }
Tensor& gemmBias(const Tensor& c, const Tensor& a, const Tensor& b, const at::Scalar& beta, const at::Scalar& alpha, Tensor& y) {
  y.copy_(c); KES_OK(kdnnGemm(queue(), alpha.toDouble(), view(a), view(b), beta.toDouble(), view(y))); return y;
}
Tensor conv(const Tensor&, const Tensor&, const optional<Tensor>&, at::IntArrayRef, at::IntArrayRef, at::IntArrayRef, bool, at::IntArrayRef, int64_t) { KES_TODO("convolution"); }
KES_KERNEL("empty.memory_format", empty)
KES_KERNEL("empty_strided", strided)
KES_KERNEL("_copy_from", transfer)
KES_KERNEL("_copy_from_and_resize", transferResized)
KES_KERNEL("_local_scalar_dense", item)
KES_KERNEL("fill_.Scalar", fill)
KES_KERNEL("zero_", zero)
KES_KERNEL("as_strided", at::native::as_strided_tensorimpl)
KES_KERNEL("view", at::native::view)
KES_KERNEL("mm.out", gemm)
KES_KERNEL("bmm.out", gemm)
KES_KERNEL("addmm.out", gemmBias)
KES_KERNEL("convolution_overrideable", conv)
#if 0  // returns with kDNN 4
KES_KERNEL("sort.values_stable", sortStable)
KES_KERNEL("topk.values", topk)
#endif
}
