#include "../core/Runtime.h"
#include <lydnn_torch.h>
static at::Tensor rope(const at::Tensor& x, const at::Tensor& freqs) {
  auto y = at::empty_like(x);
  LY_CHECK(lydnnRope(lyra::queue(), lydnn::D(x), lydnn::D(freqs), lydnn::D(y)));
  return y;
}
TORCH_LIBRARY(lyra, m) { m.def("rope(Tensor x, Tensor freqs) -> Tensor"); }
TORCH_LIBRARY_IMPL(lyra, PrivateUse1, m) { m.impl("rope", TORCH_FN(rope)); }
