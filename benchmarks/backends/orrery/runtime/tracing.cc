#include <orsdk/device.h>
#include <torch/csrc/profiler/stubs/base.h>
namespace prof = torch::profiler::impl;
namespace orrery {
struct Tracer : prof::ProfilerStubs {
  void record(c10::DeviceIndex* d, prof::ProfilerVoidEventStub* e, int64_t* ns) const override { *d = orsdk::Current(); *e = orsdk::Stamp(); *ns = c10::getTime(); }
  float elapsed(const prof::ProfilerVoidEventStub* a, const prof::ProfilerVoidEventStub* b) const override { return orsdk::Micros(a->get(), b->get()); }
  void mark(const char* n) const override { orsdk::Mark(n); }
  void rangePush(const char* n) const override { orsdk::Push(n); }
  void rangePop() const override { orsdk::Pop(); }
  bool enabled() const override { return true; }
  void onEachDevice(std::function<void(int)> f) const override { for (int i = 0; i < orsdk::Count(); ++i) f(i); }
  void synchronize() const override { orsdk::Idle(); }
};
void InstallTracing() { prof::registerPrivateUse1Methods(new Tracer); }
}
