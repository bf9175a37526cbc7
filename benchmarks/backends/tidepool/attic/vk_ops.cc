#include "vk_context.h"
#include <ATen/native/CPUFallback.h>
#include <torch/library.h>
static at::Tensor vk_mm(const at::Tensor& a, const at::Tensor& b) { return vk::dispatch("gemm.spv", a, b); }
static void rest(const c10::OperatorHandle& op, torch::jit::Stack* s) { at::native::cpu_fallback(op, s); }
TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("mm", vk_mm); m.impl("bmm", vk_mm); }
TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&rest>()); }
