#include "Common.h"
namespace kes {
static std::mutex mu;
static Usage stats;
static std::multimap<size_t, void*> spare;
static std::unordered_map<void*, size_t> sizes;
static void giveBack(void* p) { std::lock_guard g(mu); stats.live -= sizes[p]; spare.emplace(sizes[p], p); }
class Heap final : public c10::Allocator {
  c10::DataPtr allocate(size_t n) override {
    std::lock_guard g(mu);
    void* p = nullptr;
    if (auto it = spare.find(n); it != spare.end()) { p = it->second; spare.erase(it); }
    else { KES_OK(krtMalloc(&p, n)); sizes[p] = n; stats.held += n; }
    stats.live += n; stats.peak = std::max(stats.peak, stats.live);
    return {p, p, &giveBack, c10::Device(kKes, active())};
  }
  void copy_data(void* d, const void* s, size_t n) const override { KES_OK(krtMemcpy(d, s, n)); }
};
class LockedHeap final : public c10::Allocator {
  c10::DataPtr allocate(size_t n) override { void* p; KES_OK(krtHostAllocLocked(&p, n)); return {p, p, &krtHostFree, at::kCPU}; }
  void copy_data(void* d, const void* s, size_t n) const override { default_copy_data(d, s, n); }
};
static Heap heap; static LockedHeap locked;
REGISTER_ALLOCATOR(kKes, &heap);
c10::Allocator* deviceHeap() { return &heap; }
c10::Allocator* lockedHeap() { return &locked; }
Usage usage() { std::lock_guard g(mu); return stats; }
void trim() { std::lock_guard g(mu); for (auto [n, p] : spare) { krtFree(p); stats.held -= n; } spare.clear(); }
}
