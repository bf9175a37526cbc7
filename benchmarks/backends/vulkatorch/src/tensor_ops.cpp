#include "common.h"
namespace vkt {
static const c10::DispatchKeySet ks(c10::DispatchKey::PrivateUse1);
Tensor alloc(c10::IntArrayRef s, std::optional<c10::ScalarType> t, std::optional<c10::Layout>, std::optional<c10::Device>, std::optional<bool>, std::optional<c10::MemoryFormat> f) {
  return at::detail::empty_generic(s, c10::GetAllocator(c10::kPrivateUse1), ks, t.value_or(at::kFloat), f);
}
Tensor alloc_strided(c10::IntArrayRef s, c10::IntArrayRef st, std::optional<c10::ScalarType> t, std::optional<c10::Layout>, std::optional<c10::Device>, std::optional<bool>) {
  return at::detail::empty_strided_generic(s, st, c10::GetAllocator(c10::kPrivateUse1), ks, t.value_or(at::kFloat));
}
Tensor copy_from(const Tensor& src, const Tensor& dst, bool) {
  if (src.is_cpu()) vkc::upload(dst.data_ptr(), src.contiguous().data_ptr(), dst.nbytes());
  else if (dst.is_cpu()) vkc::download(dst.data_ptr(), src.data_ptr(), dst.nbytes());
  else vkc::copy(dst.data_ptr(), src.data_ptr(), dst.nbytes());
  return dst;
}
c10::Scalar item(const Tensor& t) { float v; vkc::download(&v, t.data_ptr(), 4); return v; }
Tensor& fill(Tensor& t, const c10::Scalar& v) { run("fill", {t}, {v.toFloat()}); return t; }
Tensor& zero(Tensor& t) { return fill(t, 0); }
static float seed() { return std::rand() % 65536; }
Tensor& uniform(Tensor& t, double a, double b, std::optional<at::Generator>) { run("uniform_", {t}, {float(a), float(b), seed()}); return t; }
Tensor& normal(Tensor& t, double a, double b, std::optional<at::Generator>) { run("normal", {t}, {float(a), float(b), seed()}); return t; }
Tensor& bernoulli(Tensor& t, double p, std::optional<at::Generator>) { run("bernoulli", {t}, {float(p), 0, seed()}); return t; }
}
TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("aten::empty.memory_format", &vkt::alloc);
  m.impl("aten::empty_strided", &vkt::alloc_strided);
  m.impl("aten::_copy_from", &vkt::copy_from);
  m.impl("aten::_local_scalar_dense", &vkt::item);
  m.impl("aten::fill_.Scalar", &vkt::fill);
  m.impl("aten::zero_", &vkt::zero);
  m.impl("aten::uniform_", &vkt::uniform);
  m.impl("aten::normal_", &vkt::normal);
  m.impl("aten::bernoulli_.float", &vkt::bernoulli);
}
