#include "gpu.h"
#include <c10/core/impl/DeviceGuardImplInterface.h>
namespace tp {
struct Buffers : at::Allocator {
  at::DataPtr allocate(size_t n) override {
    wgpu::BufferDescriptor d{.usage = wgpu::BufferUsage::Storage | wgpu::BufferUsage::CopyDst, .size = n};
    auto* b = new wgpu::Buffer(dev.CreateBuffer(&d));
    return {b, b, [](void* p) { delete static_cast<wgpu::Buffer*>(p); }, at::Device(at::kPrivateUse1, 0)};
  }
  void copy_data(void*, const void*, size_t) const override { TORCH_CHECK(false, "no COW"); }
};
c10::Allocator* buffers() { static Buffers b; return &b; }
static struct Boot { Boot() { c10::SetAllocator(at::kPrivateUse1, buffers()); } } boot;
}
C10_REGISTER_GUARD_IMPL(PrivateUse1, c10::impl::NoOpDeviceGuardImpl<at::kPrivateUse1>);
