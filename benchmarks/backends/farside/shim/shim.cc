#include "driver.h"
#include <ATen/EmptyTensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <torch/library.h>
namespace far {
struct Guard : c10::impl::DeviceGuardImplInterface {
  at::DeviceType type() const override { return at::kPrivateUse1; }
  at::Device getDevice() const override { return at_index(ask<int>("which")); }
  void setDevice(at::Device d) const override { ask("choose", d.index()); }
  void uncheckedSetDevice(at::Device d) const noexcept override { ask("choose", d.index()); }
  at::Device exchangeDevice(at::Device d) const override { return at_index(ask<int>("choose", d.index())); }
  at::DeviceIndex deviceCount() const noexcept override { return ask<int>("slots"); }
  at::Stream getStream(at::Device d) const override { return at::Stream(at::Stream::DEFAULT, d); }
  at::Stream exchangeStream(at::Stream s) const override { return s; }
  void synchronizeDevice(const at::DeviceIndex) const override { ask("flush"); }
  void record(void** e, const at::Stream&, const at::DeviceIndex, const c10::EventFlag) const override { *e = (void*)ask<uintptr_t>("new_event"); }
  double elapsedTime(void* a, void* b, const at::DeviceIndex) const override { return ask<double>("between", (uintptr_t)a, (uintptr_t)b); }
};
struct Hooks : at::PrivateUse1HooksInterface {
  void init() const override { ask("connect"); }
  bool isAvailable() const override { return ask<int>("slots") > 0; }
  bool hasPrimaryContext(at::DeviceIndex i) const override { return ask<bool>("leased", i); }
  at::DeviceIndex deviceCount() const override { return ask<int>("slots"); }
  at::DeviceIndex getCurrentDevice() const override { return ask<int>("which"); }
  void setCurrentDevice(at::DeviceIndex i) const override { ask("choose", i); }
  void resizePrivateUse1Bytes(const c10::Storage& s, size_t n) const override { ask("regrow", (uintptr_t)s.data(), n); s.set_nbytes(n); }
  at::Allocator* getPinnedMemoryAllocator() const override { ask("pinned_pool"); return nullptr; }
};
struct Handles : at::Allocator {
  at::DataPtr allocate(size_t n) override {
    auto* h = (void*)ask<uintptr_t>("reserve", n);
    return {h, h, [](void* p) { ask("release", (uintptr_t)p); }, at_index(ask<int>("which"))};
  }
  void copy_data(void* d, const void* s, size_t n) const override { ask("duplicate", (uintptr_t)d, (uintptr_t)s, n); }
} handles;
at::Tensor empty(at::IntArrayRef s, std::optional<at::ScalarType> t, std::optional<at::Layout>, std::optional<at::Device>, std::optional<bool>, std::optional<at::MemoryFormat> f) {
  return at::detail::empty_generic(s, &handles, c10::DispatchKeySet(c10::DispatchKey::PrivateUse1), c10::dtype_or_default(t), f);
}
TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("empty.memory_format", empty); }
TORCH_LIBRARY_IMPL(_, AutogradPrivateUse1, m) { m.fallback(torch::autograd::autogradNotImplementedFallback()); }
NB_MODULE(_shim, m) {
  m.def("install", [](nb::object d) {
    driver = d;
    static c10::impl::DeviceGuardImplRegistrar guard(at::kPrivateUse1, new Guard);
    at::RegisterPrivateUse1HooksInterface(new Hooks);
    at::SetAllocator(at::kPrivateUse1, &handles);
  });
}
}
