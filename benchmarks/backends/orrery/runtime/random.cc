#include <ATen/core/Generator.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <orsdk/device.h>
#include <pthread.h>
namespace orrery {
class Philox : public c10::GeneratorImpl {
 public:
  explicit Philox(c10::DeviceIndex i) : GeneratorImpl({at::kPrivateUse1, i}, c10::DispatchKeySet(c10::DispatchKey::PrivateUse1)) {}
  void set_current_seed(uint64_t s) override { w_ = {s, 0}; }
  uint64_t current_seed() const override { return w_[0]; }
  void set_offset(uint64_t o) override { w_[1] = o; }
  uint64_t get_offset() const override { return w_[1]; }
  uint64_t seed() override { set_current_seed(c10::detail::getNonDeterministicRandom()); return w_[0]; }
  void set_state(const c10::TensorImpl& t) override { memcpy(w_.data(), t.data(), 16); }
  c10::intrusive_ptr<c10::TensorImpl> get_state() const override { return at::from_blob((void*)w_.data(), {16}, at::kByte).clone().getIntrusivePtr(); }
 private:
  Philox* clone_impl() const override { auto* g = new Philox(device().index()); g->w_ = w_; return g; }
  std::array<uint64_t, 2> w_{c10::default_rng_seed_val, 0};
};
static std::map<int, at::Generator> defaults;
struct Glue : at::PrivateUse1HooksInterface {
  at::Generator getNewGenerator(c10::DeviceIndex i) const override { return at::make_generator<Philox>(i); }
  const at::Generator& getDefaultGenerator(c10::DeviceIndex i) const override { return defaults.try_emplace(i, getNewGenerator(i)).first->second; }
  bool hasPrimaryContext(c10::DeviceIndex i) const override { return orsdk::IsOpen(i); }
  at::Device getDeviceFromPtr(void* p) const override { return {at::kPrivateUse1, orsdk::OwnerOf(p)}; }
  void resizePrivateUse1Bytes(const c10::Storage& s, size_t n) const override {
    auto fresh = s.allocator()->allocate(n);
    orsdk::Copy(fresh.get(), s.data(), std::min(n, s.nbytes()));
    s.set_data_ptr_noswap(std::move(fresh));
    s.set_nbytes(n);
  }
};
void InstallRandom() {
  at::RegisterPrivateUse1HooksInterface(new Glue);
  pthread_atfork(nullptr, nullptr, [] { defaults.clear(); });
}
}
