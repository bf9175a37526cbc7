#pragma once
#include <ATen/ATen.h>
#include <webgpu/webgpu_cpp.h>
#include <dawn/utils/WGPUHelpers.h>
namespace tp {
extern wgpu::Device dev;
c10::Allocator* buffers();
void run(const char* entry, std::vector<at::Tensor> args, int64_t threads);
void readback(const at::Tensor& t, void* to);
inline wgpu::Buffer& buf(const at::Tensor& t) { return *static_cast<wgpu::Buffer*>(t.storage().data_ptr().get_context()); }
}
