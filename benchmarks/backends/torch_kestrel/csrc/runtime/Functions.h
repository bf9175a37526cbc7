#pragma once
#include <ATen/ATen.h>
#include <kestrel_rt.h>
#define KS_CHECK(e) do { auto s_ = (e); TORCH_CHECK(s_ == ksSuccess, ksErrorString(s_)); } while (0)
namespace c10::kestrel {
inline DeviceIndex device_count() noexcept { int n = 0; ksGetDeviceCount(&n); return n; }
inline DeviceIndex current_device() { int d; KS_CHECK(ksGetDevice(&d)); return d; }
inline void set_device(DeviceIndex d) { KS_CHECK(ksSetDevice(d)); }
inline DeviceIndex ExchangeDevice(DeviceIndex d) { auto old = current_device(); if (old != d) set_device(d); return old; }
at::Allocator* getHostAllocator();
}
