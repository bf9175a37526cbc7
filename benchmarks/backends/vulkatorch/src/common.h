#pragma once
#include <torch/torch.h>
#include <vkc/vkc.hpp>
using torch::Tensor;
inline void run(const char* entry, std::vector<Tensor> ts, std::vector<float> push = {}) {
  vkc::Dispatch d(entry, push);
  for (auto& t : ts) d.bind(t.data_ptr(), t.nbytes());
  d.submit(ts[0].numel());
}
