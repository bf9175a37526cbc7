#include <orsdk/device.h>
#include <torch/extension.h>
namespace orrery { void InstallRandom(); void InstallTensor(); void InstallTracing(); }
PYBIND11_MODULE(_native, m) {
  c10::register_privateuse1_backend("orr");
  orrery::InstallTensor(); orrery::InstallRandom(); orrery::InstallTracing();
  m.def("device_count", orsdk::Count).def("synchronize", orsdk::Idle).def("current_device", orsdk::Current);
  m.def("generator", [](int i) { return at::detail::getPrivateUse1Hooks().getDefaultGenerator(i); });
}
