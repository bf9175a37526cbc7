#include "common.h"
struct VkAllocator : c10::Allocator {
  c10::DataPtr allocate(size_t n) override {
    void* b = vkc::createBuffer(n);
    return {b, b, &vkc::destroyBuffer, c10::Device(c10::kPrivateUse1, 0)};
  }
  void copy_data(void* d, const void* s, size_t n) const override { vkc::copy(d, s, n); }
} g_alloc;
REGISTER_ALLOCATOR(c10::kPrivateUse1, &g_alloc)
C10_REGISTER_GUARD_IMPL(PrivateUse1, c10::impl::NoOpDeviceGuardImpl<c10::DeviceType::PrivateUse1>);
