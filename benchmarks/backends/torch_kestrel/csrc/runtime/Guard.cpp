#include "Functions.h"
namespace c10::kestrel {
static thread_local std::array<StreamId, 16> current_streams{};
static ksStream_t raw(const Stream& s) { return reinterpret_cast<ksStream_t>(s.id()); }
struct KestrelGuardImpl final : public c10::impl::DeviceGuardImplInterface {
  DeviceType type() const override { return kPrivateUse1; }
  Device exchangeDevice(Device d) const override { return Device(type(), ExchangeDevice(d.index())); }
  Device getDevice() const override { return Device(type(), current_device()); }
  void setDevice(Device d) const override { set_device(d.index()); }
  void uncheckedSetDevice(Device d) const noexcept override { ksSetDevice(d.index()); }
  DeviceIndex deviceCount() const noexcept override { return device_count(); }
  Stream getStream(Device d) const noexcept override { return Stream(Stream::UNSAFE, d, current_streams[d.index()]); }
  Stream exchangeStream(Stream s) const noexcept override {
    auto old = getStream(s.device());
    current_streams[s.device_index()] = s.id();
    return old;
  }
  void synchronizeStream(const Stream& s) const override { KS_CHECK(ksStreamSynchronize(raw(s))); }
  void synchronizeDevice(const DeviceIndex i) const override {
    auto old = ExchangeDevice(i);
    KS_CHECK(ksDeviceSynchronize());
    set_device(old);
  }
  void record(void** e, const Stream& s, const DeviceIndex, const EventFlag) const override {
    if (!*e) KS_CHECK(ksEventCreate(reinterpret_cast<ksEvent_t*>(e)));
    KS_CHECK(ksEventRecord(static_cast<ksEvent_t>(*e), raw(s)));
  }
  void block(void* e, const Stream& s) const override { KS_CHECK(ksStreamWaitEvent(raw(s), static_cast<ksEvent_t>(e))); }
  void synchronizeEvent(void* e) const override { KS_CHECK(ksEventSynchronize(static_cast<ksEvent_t>(e))); }
  double elapsedTime(void*, void*, const DeviceIndex) const override { TORCH_CHECK(false, "events carry no timestamps on rev A"); }
};
C10_REGISTER_GUARD_IMPL(PrivateUse1, KestrelGuardImpl);
}
