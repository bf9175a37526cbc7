#include <torch/library.h>
#include <tile/aten_graph.hpp>
namespace tiletorch {
template <class Node>
void record(const c10::OperatorHandle& op, c10::Stack* stack) {
  auto inputs = torch::jit::pop(*stack, op.schema().arguments().size());
  for (auto& result : tile::activeGraph().append<Node>(inputs)) stack->push_back(result);
}
at::Tensor emptyMemoryFormat(at::IntArrayRef size, c10::optional<at::ScalarType> dtype, c10::optional<at::Layout>, c10::optional<at::Device>, c10::optional<bool>, c10::optional<at::MemoryFormat>) {
  return tile::activeGraph().allocate(size, dtype.value_or(at::kFloat));
}
at::Tensor& copyInplace(at::Tensor& self, const at::Tensor& src, bool) {
  tile::activeGraph().copy(src, self);
  return self;
}
at::Scalar localScalarDense(const at::Tensor&) {
  throw std::runtime_error("item() cannot be used in a static graph");
}
void unsupported(const c10::OperatorHandle& op, c10::Stack*) {
  TORCH_CHECK(false, op.schema().name(), " has no Tile lowering");
}
at::Tensor checkpoint(const at::Tensor& x, int64_t stage) { return tile::activeGraph().beginStage(x, stage); }

TORCH_LIBRARY_IMPL(aten, IPU, m) {
  m.impl("empty.memory_format", emptyMemoryFormat);
  m.impl("copy_", copyInplace);
  m.impl("_local_scalar_dense", localScalarDense);
#include "AtenOps.inc"
}
TORCH_LIBRARY_IMPL(_, IPU, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&unsupported>()); }
// The graph compiler differentiates the program.
TORCH_LIBRARY_IMPL(_, AutogradIPU, m) { m.fallback(torch::CppFunction::makeFallthrough()); }
TORCH_LIBRARY(tiletorch, m) { m.def("begin_stage(Tensor x, int stage) -> Tensor"); }
TORCH_LIBRARY_IMPL(tiletorch, IPU, m) { m.impl("begin_stage", checkpoint); }
}
