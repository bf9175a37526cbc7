#include <ATen/native/CPUFallback.h>
#include <torch/library.h>
#include "runtime/Functions.h"
#include <kestrel_nn_aten.h>
namespace at::kestrel {
namespace {
constexpr DispatchKeySet kKeys(DispatchKey::PrivateUse1);
Tensor wrapper_empty(IntArrayRef size, std::optional<ScalarType> dt, std::optional<Layout>, std::optional<Device> dev, std::optional<bool>, std::optional<MemoryFormat> mf) {
  const DeviceGuard guard(device_or_default(dev));
  return at::detail::empty_generic(size, GetAllocator(kPrivateUse1), kKeys, dtype_or_default(dt), mf);
}
Tensor wrapper_empty_strided(IntArrayRef size, IntArrayRef stride, std::optional<ScalarType> dt, std::optional<Layout>, std::optional<Device>, std::optional<bool>) {
  return at::detail::empty_strided_generic(size, stride, GetAllocator(kPrivateUse1), kKeys, dtype_or_default(dt));
}
Tensor wrapper_copy_from(const Tensor& self, const Tensor& dst, bool) {
  KS_CHECK(ksnnCopy(ksnn::desc(dst), ksnn::desc(self)));
  return dst;
}
Tensor wrapper_copy_from_and_resize(const Tensor& self, const Tensor& dst) {
  dst.resize_(self.sizes());
  return wrapper_copy_from(self, dst, false);
}
Scalar wrapper_item(const Tensor& self) {
  auto host = at::empty({}, self.options().device(kCPU));
  KS_CHECK(ksMemcpy(host.data_ptr(), self.data_ptr(), self.element_size()));
  return host.item();
}
template <ksnnCmp Op>
Tensor& compare_out(const Tensor& a, const Tensor& b, Tensor& out) {
  out.resize_(infer_size(a.sizes(), b.sizes()));
  KS_CHECK(ksnnCompare(Op, ksnn::desc(a), ksnn::desc(b), ksnn::desc(out)));
  return out;
}
template <ksnnCmp Op>
Tensor& compare_scalar_out(const Tensor& a, const Scalar& b, Tensor& out) { return compare_out<Op>(a, at::scalar_tensor(b).to(a.device()), out); }
void wrapper_cpu_fallback(const OperatorHandle& op, torch::jit::Stack* stack) { at::native::cpu_fallback(op, stack); }
}
#define COMPARE(name, op) \
  m.impl(#name ".Tensor_out", compare_out<op>); \
  m.impl(#name ".Scalar_out", compare_scalar_out<op>)
TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("empty.memory_format", wrapper_empty);
  m.impl("empty_strided", wrapper_empty_strided);
  m.impl("_copy_from", wrapper_copy_from);
  m.impl("_copy_from_and_resize", wrapper_copy_from_and_resize);
  m.impl("_local_scalar_dense", wrapper_item);
  m.impl("as_strided", at::native::as_strided_tensorimpl);
  m.impl("view", at::native::view);
  COMPARE(eq, KSNN_EQ); COMPARE(ne, KSNN_NE); COMPARE(lt, KSNN_LT);
  COMPARE(gt, KSNN_GT); COMPARE(le, KSNN_LE); COMPARE(ge, KSNN_GE);
}
TORCH_LIBRARY_IMPL(_, PrivateUse1, m) {
  m.fallback(torch::CppFunction::makeFromBoxedFunction<&wrapper_cpu_fallback>());
}
}
