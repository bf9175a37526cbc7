#include <torch/extension.h>
#include "runtime/Functions.h"
PYBIND11_MODULE(_C, m) {
  m.def("_get_device_count", &c10::kestrel::device_count);
  m.def("_get_device", &c10::kestrel::current_device);
  m.def("_set_device", &c10::kestrel::set_device);
  m.def("_synchronize", [] { KS_CHECK(ksDeviceSynchronize()); });
  m.def("_get_default_generator", [](int i) {
    return at::globalContext().defaultGenerator(c10::Device(c10::kPrivateUse1, i));
  });
}
