#include "Functions.h"
namespace c10::kestrel {
struct DeviceAlloc final : at::Allocator {
  at::DataPtr allocate(size_t n) override {
    void* p = nullptr;
    if (n) KS_CHECK(ksMalloc(&p, n));
    return {p, p, [](void* q) { ksFree(q); }, Device(kPrivateUse1, current_device())};
  }
  void copy_data(void* d, const void* s, size_t n) const override { ksMemcpy(d, s, n); }
};
struct HostAlloc final : at::Allocator {
  at::DataPtr allocate(size_t n) override {
    void* p = nullptr;
    KS_CHECK(ksMallocHost(&p, n));
    return {p, p, [](void* q) { ksFreeHost(q); }, at::kCPU};
  }
  void copy_data(void* d, const void* s, size_t n) const override { default_copy_data(d, s, n); }
};
static DeviceAlloc device_alloc;
REGISTER_ALLOCATOR(c10::DeviceType::PrivateUse1, &device_alloc);
at::Allocator* getHostAllocator() { static HostAlloc a; return &a; }
}
