#include "Runtime.h"
namespace lyra {
struct LYRA_API LPUGuardImpl : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return kLPU; }
  c10::Device getDevice() const override { return c10::Device(kLPU, device()); }
  void setDevice(c10::Device d) const override { LY_CHECK(lySetDevice(d.index())); }
  void uncheckedSetDevice(c10::Device d) const noexcept override { lySetDevice(d.index()); }
  c10::Device exchangeDevice(c10::Device d) const override { auto o = getDevice(); setDevice(d); return o; }
  c10::Stream getStream(c10::Device d) const noexcept override { return c10::Stream(c10::Stream::UNSAFE, d, (int64_t)tls_queue[d.index()]); }
  c10::Stream exchangeStream(c10::Stream s) const noexcept override { auto o = getStream(s.device()); tls_queue[s.device_index()] = (lyQueue_t)s.id(); return o; }
  c10::DeviceIndex deviceCount() const noexcept override { int n = 0; lyDeviceCount(&n); return n; }
};
C10_REGISTER_GUARD_IMPL(PrivateUse1, LPUGuardImpl);
class LYRA_API PoolAllocator : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t n) override {
    void* p;
    LY_CHECK(lyPoolAlloc(&p, n, queue()));
    return {p, p, &lyPoolFree, c10::Device(kLPU, device())};
  }
  void copy_data(void* d, const void* s, size_t n) const override { lyMemcpyDtoD(d, s, n); }
};
PYBIND11_MODULE(_LPUC, m) {
  c10::SetAllocator(kLPU, new PoolAllocator);
  m.def("count", [] { return (int)LPUGuardImpl().deviceCount(); });
  m.def("sync", [] { LY_CHECK(lyDeviceSync()); });
  m.def("trim", [] { LY_CHECK(lyPoolTrim(0)); });
  m.def("stats", [] { auto s = lyPoolStats(); return std::map<std::string, size_t>{{"used", s.used}, {"peak", s.peak}, {"held", s.held}}; });
  bindLccl(m);
}
}
