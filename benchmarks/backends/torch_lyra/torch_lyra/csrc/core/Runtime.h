#pragma once
#include <torch/extension.h>
#include <lyrart.h>
#define LY_CHECK(e) TORCH_CHECK((e) == LY_OK, lyLastError())
#define LYRA_API __attribute__((visibility("default")))
namespace lyra {
constexpr auto kLPU = c10::DeviceType::PrivateUse1;
inline thread_local lyQueue_t tls_queue[8] = {};
inline int device() { int d; LY_CHECK(lyGetDevice(&d)); return d; }
inline lyQueue_t queue() { return tls_queue[device()]; }
void bindLccl(py::module_& m);
}
