#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <tile/devices.hpp>
namespace {
struct IpuGuard : public c10::impl::DeviceGuardImplInterface {
  inline static thread_local c10::DeviceIndex index = 0;
  c10::DeviceType type() const override { return c10::DeviceType::IPU; }
  c10::Device getDevice() const override { return {type(), index}; }
  void setDevice(c10::Device d) const override { tile::select(d.index()); index = d.index(); }
  void uncheckedSetDevice(c10::Device d) const noexcept override { tile::select(d.index()); index = d.index(); }
  c10::Device exchangeDevice(c10::Device d) const override { auto old = getDevice(); setDevice(d); return old; }
  c10::Stream getStream(c10::Device d) const noexcept override { return c10::Stream(c10::Stream::DEFAULT, d); }
  c10::Stream exchangeStream(c10::Stream s) const noexcept override { return s; }
  c10::DeviceIndex deviceCount() const noexcept override { return tile::enumerate().size(); }
};
C10_REGISTER_GUARD_IMPL(IPU, IpuGuard);
}
