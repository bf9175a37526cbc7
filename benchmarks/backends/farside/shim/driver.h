#pragma once
#include <nanobind/nanobind.h>
#include <ATen/ATen.h>
namespace nb = nanobind;
namespace far {
inline nb::object driver;
template <class R = void, class... A> R ask(const char* method, A... args) {
  nb::gil_scoped_acquire gil;
  nb::object r = driver.attr(method)(args...);
  if constexpr (!std::is_void_v<R>) return nb::cast<R>(r);
}
inline at::Device at_index(int i) { return at::Device(at::kPrivateUse1, i); }
}
