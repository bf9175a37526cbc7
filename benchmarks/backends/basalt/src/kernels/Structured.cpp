#include <ATen/EmptyTensor.h>
#include <NativeFunctions.h>
#include <bsl/blas.h>
#include <bsl/loops.h>
namespace at::native {
Tensor empty_basalt(IntArrayRef s, std::optional<ScalarType> t, std::optional<Layout>, std::optional<Device>, std::optional<bool>, std::optional<MemoryFormat> f) {
  return at::detail::empty_generic(s, c10::GetAllocator(kXPU), DispatchKeySet(DispatchKey::XPU), dtype_or_default(t), f);
}
Scalar item_basalt(const Tensor& t) {
  Scalar r;
  AT_DISPATCH_ALL_TYPES(t.scalar_type(), "item", [&] { scalar_t v; bsl::memcpy_sync(&v, t.data_ptr(), sizeof v); r = v; });
  return r;
}
Tensor relu_basalt(const Tensor& x) { Tensor y; auto it = TensorIterator::unary_op(y, x); bsl::gpu_kernel<float>(it, bsl::Relu{}); return it.output(); }
TORCH_IMPL_FUNC(gelu_out_basalt)(const Tensor&, std::string_view how, const Tensor&) { bsl::gpu_kernel<float>(*this, bsl::Gelu{how == "tanh"}); }
TORCH_IMPL_FUNC(mm_out_basalt)(const Tensor& a, const Tensor& b, const Tensor& y) { bsl::gemm(a, b, y); }
TORCH_IMPL_FUNC(bmm_out_basalt)(const Tensor& a, const Tensor& b, const Tensor& y) { bsl::gemm_batched(a, b, y); }
TORCH_IMPL_FUNC(addmm_out_basalt)(const Tensor& c, const Tensor& a, const Tensor& b, const Scalar& beta, const Scalar& alpha, const Tensor& y) { bsl::gemm_bias(a, b, c, alpha, beta, y); }
TORCH_IMPL_FUNC(softmax_out_basalt)(const Tensor& x, int64_t d, bool, const Tensor& y) { bsl::softmax<false>(x, d, y); }
TORCH_IMPL_FUNC(log_softmax_out_basalt)(const Tensor& x, int64_t d, bool, const Tensor& y) { bsl::softmax<true>(x, d, y); }
}
