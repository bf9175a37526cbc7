#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <orsdk/device.h>
#include <torch/csrc/jit/serialization/pickler.h>
namespace orrery {
constexpr auto kType = c10::DeviceType::PrivateUse1;
struct Hbm : c10::Allocator {
  c10::DataPtr allocate(size_t n) override { void* p = orsdk::Alloc(n); return {p, p, orsdk::Free, {kType, orsdk::Current()}}; }
  void copy_data(void* d, const void* s, size_t n) const override { orsdk::Copy(d, s, n); }
};
struct Switcher : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return kType; }
  c10::Device getDevice() const override { return {kType, orsdk::Current()}; }
  void setDevice(c10::Device d) const override { orsdk::Use(d.index()); }
  void uncheckedSetDevice(c10::Device d) const noexcept override { orsdk::TryUse(d.index()); }
  c10::Device exchangeDevice(c10::Device d) const override { auto was = getDevice(); setDevice(d); return was; }
  c10::DeviceIndex deviceCount() const noexcept override { return orsdk::Count(); }
  c10::Stream getStream(c10::Device d) const override { return c10::Stream(c10::Stream::DEFAULT, d); }
  c10::Stream exchangeStream(c10::Stream s) const override { return s; }
};
C10_REGISTER_GUARD_IMPL(PrivateUse1, Switcher);
struct Tiling : c10::BackendMeta { bool blocked = false; };
using Flags = std::unordered_map<std::string, bool>;
void Save(const at::Tensor& t, Flags& f) { if (auto* m = static_cast<Tiling*>(t.unsafeGetTensorImpl()->get_backend_meta())) f["blocked"] = m->blocked; }
void Load(const at::Tensor& t, Flags& f) { auto m = c10::make_intrusive<Tiling>(); m->blocked = f["blocked"]; t.unsafeGetTensorImpl()->set_backend_meta(m); }
void InstallTensor() {
  c10::SetAllocator(kType, new Hbm);
  torch::jit::TensorBackendMetaRegistry(kType, &Save, &Load);
}
}
