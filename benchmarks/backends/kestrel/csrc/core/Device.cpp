#include "Common.h"
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
namespace kes {
struct KES_API Scope final : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return kKes; }
  c10::Device exchangeDevice(c10::Device d) const override { return c10::Device(kKes, swapActive(d.index())); }
  c10::Device getDevice() const override { return c10::Device(kKes, active()); }
  void setDevice(c10::Device d) const override { KES_OK(krtSetDevice(d.index())); }
  void uncheckedSetDevice(c10::Device d) const noexcept override { krtSetDevice(d.index()); }
  c10::DeviceIndex deviceCount() const noexcept override { return cards(); }
  c10::Stream getStream(c10::Device d) const override { return c10::Stream(c10::Stream::UNSAFE, d, krtCurrentQueueId(d.index())); }
  c10::Stream exchangeStream(c10::Stream s) const override {
    auto old = getStream(s.device());
    KES_OK(krtMakeQueueCurrent(s.device_index(), s.id()));
    return old;
  }
  void synchronizeDevice(const c10::DeviceIndex d) const override { KES_OK(krtDrain(d)); }
};
struct KES_API Hooks : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return cards() > 0; }
  void init() const override { KES_OK(krtInit(0)); }
  bool hasPrimaryContext(c10::DeviceIndex d) const override { return krtContextActive(d) != 0; }
  c10::DeviceIndex deviceCount() const override { return cards(); }
  void setCurrentDevice(c10::DeviceIndex d) const override { KES_OK(krtSetDevice(d)); }
  c10::DeviceIndex getCurrentDevice() const override { return active(); }
  c10::DeviceIndex exchangeDevice(c10::DeviceIndex d) const override { return swapActive(d); }
  c10::DeviceIndex maybeExchangeDevice(c10::DeviceIndex d) const override { return hasPrimaryContext(d) ? swapActive(d) : active(); }
  at::Allocator* getPinnedMemoryAllocator() const override { return lockedHeap(); }
  bool isPinnedPtr(const void* p) const override { return krtPointerKind(p) == krtHostLocked; }
  const at::Generator& getDefaultGenerator(c10::DeviceIndex) const override { KES_TODO("random state"); }
  void resizePrivateUse1Bytes(const c10::Storage&, size_t) const override { KES_TODO("storage resize"); }
};
#define KES_INSTALL(G, H)                   \
  C10_REGISTER_GUARD_IMPL(PrivateUse1, G);  \
  static const bool installed = (at::RegisterPrivateUse1HooksInterface(new H()), true)
KES_INSTALL(Scope, Hooks);
}
