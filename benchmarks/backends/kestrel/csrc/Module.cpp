#include "Common.h"
#include <torch/extension.h>
PYBIND11_MODULE(_C, m) {
  m.def("cards", &kes::cards);
  m.def("active", &kes::active);
  m.def("activate", &kes::swapActive);
  m.def("drain", [](int d) { KES_OK(krtDrain(d)); });
  m.def("trim", &kes::trim);
  m.def("usage", [] { auto u = kes::usage(); return std::tuple(u.live, u.peak, u.held); });
}
