#pragma once
#include <ATen/ATen.h>
#include <torch/library.h>
#include <krt/krt.h>
#include <kdnn/kdnn.h>
#define KES_API __attribute__((visibility("default")))
#define KES_OK(call) TORCH_CHECK((call) == krtSuccess, "KRT: ", krtLastError())
#define KES_KEY PrivateUse1
#define KES_OPS(lib) TORCH_LIBRARY_IMPL(aten, KES_KEY, lib)
#define KES_KERNEL(schema, fn) KES_OPS(lib) { lib.impl(schema, TORCH_FN(fn)); }
#define KES_TODO(what) TORCH_CHECK_NOT_IMPLEMENTED(false, what, " is not available on K200")
namespace kes {
constexpr auto kKes = c10::DeviceType::PrivateUse1;
inline int active() { int d; KES_OK(krtGetDevice(&d)); return d; }
inline int cards() { int n = 0; return krtGetDeviceCount(&n) == krtSuccess ? n : 0; }
inline int swapActive(int d) { int old = active(); if (old != d) KES_OK(krtSetDevice(d)); return old; }
inline krtQueue_t queue() { return krtQueueById(active(), krtCurrentQueueId(active())); }
inline kdnnView view(const at::Tensor& t) { return kdnnMakeView(t.data_ptr(), (int)t.scalar_type(), t.dim(), t.sizes().data(), t.strides().data()); }
KES_API c10::Allocator* deviceHeap();
KES_API c10::Allocator* lockedHeap();
struct Usage { size_t live = 0, peak = 0, held = 0; };
Usage usage();
void trim();
}
