#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include "Functions.h"
namespace c10::kestrel {
class KestrelGeneratorImpl : public at::CPUGeneratorImpl {
 public:
  explicit KestrelGeneratorImpl(DeviceIndex i) {
    device_ = Device(kPrivateUse1, i);
    key_set_ = DispatchKeySet(DispatchKey::PrivateUse1);
  }
};
struct KestrelHooks : public at::PrivateUse1HooksInterface {
  void init() const override { KS_CHECK(ksInit(0)); }
  bool hasPrimaryContext(DeviceIndex i) const override { int on = 0; ksContextActive(i, &on); return on; }
  bool isAvailable() const override { return device_count() > 0; }
  DeviceIndex deviceCount() const override { return device_count(); }
  void setCurrentDevice(DeviceIndex d) const override { set_device(d); }
  DeviceIndex getCurrentDevice() const override { return current_device(); }
  DeviceIndex exchangeDevice(DeviceIndex d) const override { return ExchangeDevice(d); }
  at::Allocator* getPinnedMemoryAllocator() const override { return getHostAllocator(); }
  bool isPinnedPtr(const void* p) const override { ksPointerAttr a{}; ksPointerGetAttr(&a, p); return a.kind == ksMemHost; }
  at::Device getDeviceFromPtr(void*) const override { TORCH_CHECK_NOT_IMPLEMENTED(false, "getDeviceFromPtr"); }
  const at::Generator& getDefaultGenerator(DeviceIndex i) const override {
    static auto gens = [this] {
      std::vector<at::Generator> v;
      for (int d = 0; d < device_count(); ++d) v.push_back(getNewGenerator(d));
      return v;
    }();
    return gens.at(i < 0 ? current_device() : i);
  }
  at::Generator getNewGenerator(DeviceIndex i) const override { return at::make_generator<KestrelGeneratorImpl>(i); }
};
static bool registered [[maybe_unused]] = [] { at::RegisterPrivateUse1HooksInterface(new KestrelHooks()); return true; }();
}
