#include "gpu.h"
namespace tp {
static wgpu::Instance instance = wgpu::CreateInstance();
wgpu::Device dev = dawn::utils::FirstDevice(instance);
void run(const char* entry, std::vector<at::Tensor> args, int64_t threads) {
  static auto shader = dawn::utils::LoadShaderModule(dev, "shaders/ops.wgsl");
  wgpu::ComputePipelineDescriptor pd{.compute = {.module = shader, .entryPoint = entry}};
  auto pipe = dev.CreateComputePipeline(&pd);
  std::vector<wgpu::BindGroupEntry> slots;
  for (auto& t : args) slots.push_back({.binding = (uint32_t)slots.size(), .buffer = buf(t)});
  wgpu::BindGroupDescriptor bd{.layout = pipe.GetBindGroupLayout(0), .entryCount = slots.size(), .entries = slots.data()};
  auto enc = dev.CreateCommandEncoder();
  auto pass = enc.BeginComputePass();
  pass.SetPipeline(pipe); pass.SetBindGroup(0, dev.CreateBindGroup(&bd));
  pass.DispatchWorkgroups((threads + 63) / 64); pass.End();
  auto cmd = enc.Finish(); dev.GetQueue().Submit(1, &cmd);
}
void readback(const at::Tensor& t, void* to) {
  instance.WaitAny(buf(t).MapAsync(wgpu::MapMode::Read, 0, t.nbytes(), wgpu::CallbackMode::WaitAnyOnly, [](auto...) {}), UINT64_MAX);
  memcpy(to, buf(t).GetConstMappedRange(), t.nbytes());
  buf(t).Unmap();
}
}
