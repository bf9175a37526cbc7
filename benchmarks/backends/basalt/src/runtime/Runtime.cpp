#include <bsl/runtime.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <torch/extension.h>
namespace basalt {
using namespace c10;
constexpr int kPerPriority = 16;
thread_local StreamId current[8];
static bslStream pool[8][2 * kPerPriority + 1];
StreamId fromPool(int dev, bool urgent) {
  static std::atomic<unsigned> next[2];
  StreamId id = 1 + urgent * kPerPriority + next[urgent]++ % kPerPriority;
  if (!pool[dev][id]) pool[dev][id] = bslStreamCreateWithPriority(dev, urgent ? -1 : 0);
  return id;
}
struct C10_EXPORT GuardImpl final : impl::DeviceGuardImplInterface {
  DeviceType type() const override { return kXPU; }
  Device getDevice() const override { return Device(kXPU, bslGetDevice()); }
  void setDevice(Device d) const override { BSL_CHECK(bslSetDevice(d.index())); }
  void uncheckedSetDevice(Device d) const noexcept override { bslSetDevice(d.index()); }
  Device exchangeDevice(Device d) const override { auto old = getDevice(); setDevice(d); return old; }
  DeviceIndex deviceCount() const noexcept override { return bslDeviceCount(); }
  Stream getStream(Device d) const override { return Stream(Stream::UNSAFE, d, current[d.index()]); }
  Stream exchangeStream(Stream s) const override { return Stream(Stream::UNSAFE, s.device(), std::exchange(current[s.device_index()], s.id())); }
  Stream getStreamFromGlobalPool(Device d, bool high) const override { return Stream(Stream::UNSAFE, d, fromPool(d.index(), high)); }
  void synchronizeDevice(const DeviceIndex d) const override { bslDeviceSync(d); }
};
C10_REGISTER_GUARD_IMPL(XPU, GuardImpl);
struct Vram final : Allocator {
  DataPtr allocate(size_t n) override { void* p = bslMalloc(n); return {p, p, bslFree, Device(kXPU, bslGetDevice())}; }
  void copy_data(void* d, const void* s, size_t n) const override { bslMemcpy(d, s, n); }
} vram;
REGISTER_ALLOCATOR(DeviceType::XPU, &vram);
void bindComm(py::module&);
PYBIND11_MODULE(_C, m) {
  m.def("count", bslDeviceCount); m.def("device", bslGetDevice); m.def("use", bslSetDevice); m.def("sync", bslDeviceSync);
  m.def("pooled", fromPool);
  m.def("get_stream", [] { return current[bslGetDevice()]; });
  m.def("put_stream", [](StreamId s) { current[bslGetDevice()] = s; });
  m.def("stream_sync", [](StreamId s) { bslStreamSync(pool[bslGetDevice()][s]); });
  m.def("event_new", bslEventCreate); m.def("event_sync", bslEventSync); m.def("event_ms", bslEventElapsed);
  m.def("event_record", [](uint64_t e, StreamId s) { bslEventRecord(e, pool[bslGetDevice()][s]); });
  m.def("event_block", [](uint64_t e, StreamId s) { bslStreamWaitEvent(pool[bslGetDevice()][s], e); });
  bindComm(m);
}
}
