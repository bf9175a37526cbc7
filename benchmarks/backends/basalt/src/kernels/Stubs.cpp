#include <ATen/native/Activation.h>
#include <ATen/native/BinaryOps.h>
#include <ATen/native/UnaryOps.h>
#include <bsl/loops.h>
namespace at::native {
template <class F> static void each(TensorIteratorBase& it) {
  AT_DISPATCH_FLOATING_TYPES_AND2(kHalf, kBFloat16, it.common_dtype(), "basalt", [&] { bsl::gpu_kernel<scalar_t>(it, F{}); });
}
static void abs_kernel(TensorIteratorBase& it) { each<bsl::Abs>(it); }
static void neg_kernel(TensorIteratorBase& it) { each<bsl::Neg>(it); }
REGISTER_XPU_DISPATCH(abs_stub, &abs_kernel);
REGISTER_XPU_DISPATCH(neg_stub, &neg_kernel);
#define BSL_STUB(name, Functor) REGISTER_XPU_DISPATCH(name##_stub, &each<bsl::Functor>)
BSL_STUB(exp, Exp); BSL_STUB(log, Log); BSL_STUB(sqrt, Sqrt); BSL_STUB(sin, Sin); BSL_STUB(cos, Cos);
BSL_STUB(tanh, Tanh); BSL_STUB(sigmoid, Sigmoid); BSL_STUB(silu, Silu);
BSL_STUB(eq, Equal); BSL_STUB(ne, NotEqual); BSL_STUB(lt, Less);
BSL_STUB(le, LessEqual); BSL_STUB(gt, Greater); BSL_STUB(ge, GreaterEqual);
}
