# Runtimes that the tests of the C++ rows add to the `bare` sample.
samples:
  runtime:
    csrc/hooks.cpp: |
      struct TOY_API ToyHooks : public at::PrivateUse1HooksInterface {
        bool hasPrimaryContext(DeviceIndex i) const override { return true; }
        bool isBuilt() const override { return true; }
        bool isAvailable() const override { return drvCount() > 0; }
        const Generator& getDefaultGenerator(DeviceIndex i) const override { return generators[i]; }
        Generator getNewGenerator(DeviceIndex i) const override { return make_generator<ToyGenerator>(i); }
        Device getDeviceFromPtr(void* p) const override { return drvOwner(p); }
        Allocator* getPinnedMemoryAllocator() const override { return &pinned; }
        void resizePrivateUse1Bytes(const Storage& s, size_t n) const;
        DeviceIndex deviceCount() const override { return drvCount(); }
        void setCurrentDevice(DeviceIndex i) const override { TORCH_CHECK(drvSelect(i) == DRV_SUCCESS); }
        DeviceIndex getCurrentDevice() const override { return drvCurrent(); }
        void init() const override { drvStart(); }
        DeviceIndex exchangeDevice(DeviceIndex i) const override { return drvSwap(i); }
        DeviceIndex maybeExchangeDevice(DeviceIndex i) const override { return drvSwapIfLive(i); }
        bool isPinnedPtr(const void* p) const override { return drvIsLocked(p); }
      };
      void ToyHooks::resizePrivateUse1Bytes(const Storage& s, size_t n) const { drvResize(s, n); }
      #define INSTALL(name) static bool name = (at::RegisterPrivateUse1HooksInterface(new ToyHooks()), true);
      INSTALL(toy)
    csrc/guard.cpp: |
      struct ToyGuard final : c10::impl::DeviceGuardImplInterface {
        Device getDevice() const override { return Device(kPrivateUse1, drvCurrent()); }
        void setDevice(Device d) const override { drvSelect(d.index()); }
        void uncheckedSetDevice(Device d) const noexcept override { setDevice(d); }
        Device exchangeDevice(Device d) const override { return Device(kPrivateUse1, drvSwap(d.index())); }
        Stream getStream(Device d) const override { return drvStream(d); }
        Stream exchangeStream(Stream s) const override { return drvSwapStream(s); }
        Stream getNewStream(Device d, int priority) const override { return pools[priority].next(d); }
        DeviceIndex deviceCount() const noexcept override { return drvCount(); }
        void synchronizeDevice(DeviceIndex i) const override { drvWait(i); }
      };
      C10_REGISTER_GUARD_IMPL(PrivateUse1, ToyGuard);
    csrc/memory.cpp: |
      struct ToyAllocator : c10::Allocator {
        DataPtr allocate(size_t n) override { return drvAllocate(n); }
      };
      REGISTER_ALLOCATOR(at::kPrivateUse1, &allocator);
      struct ToyGenerator : c10::GeneratorImpl {};
      static int watching = pthread_atfork(nullptr, nullptr, reseed_child);
      struct ToyStorage : c10::StorageImpl {};
      void install() {
        c10::SetStorageImplCreate(at::kPrivateUse1, &make_storage);
        torch::jit::TensorBackendMetaRegistry(at::kPrivateUse1, &write_layout, &read_layout);
      }
      TORCH_LIBRARY_IMPL(aten, QuantizedPrivateUse1, m) { m.impl("dequantize.self", dequantize); }
    csrc/group.cpp: |
      namespace c10d {
      class ToyGroup : public Backend {
        WorkPtr allreduce(Tensors& t) override { return ring.allreduce(t); }
        WorkPtr broadcast(Tensors& t) override { return ring.broadcast(t); }
        WorkPtr allgather(Tensors& t) override { return ring.allgather(t); }
        WorkPtr reduce_scatter(Tensors& t) override { return ring.reduce_scatter(t); }
        WorkPtr barrier(Tensors& t) override { return ring.barrier(t); }
        WorkPtr send(Tensors& t) override { return ring.send(t); }
        WorkPtr recv(Tensors& t) override { return ring.recv(t); }
        WorkPtr alltoall_base(Tensors& t) override { return ring.alltoall_base(t); }
      };
      }
    csrc/profiler.cpp: |
      struct ToyStubs : public ProfilerStubs {
        void record(DeviceIndex* d, Event* e, int64_t* ns) const override { drvStamp(e); }
      };
      struct ToyTracer : libkineto::IActivityProfiler {};
      void attach(Activity& activity, const Launch& launch) { activity.id = launch.correlationId; }
      void start() { registerPrivateUse1Methods(&stubs); }
      REGISTER_PRIVATEUSE1_PROFILER(ToyTracer);
    torch_toy/distributed.py: |
      import torch.distributed as dist

      dist.Backend.register_backend("toyccl", make_group, devices=["toy"])
  # It fits PyTorch 2.2 and earlier.
  old_allocator:
    csrc/memory.cpp: |
      struct ToyAllocator : c10::Allocator {
        c10::DataPtr allocate(size_t n) const override { return drvAllocate(n); }
      };
      static ToyAllocator allocator;
      REGISTER_ALLOCATOR(at::kPrivateUse1, &allocator);
  # The right names in the wrong places.
  runtime_decoys:
    csrc/profiler.cpp: |
      // struct ToyHooks : at::PrivateUse1HooksInterface { bool isBuilt() const { return true; } };
      /* C10_REGISTER_GUARD_IMPL(PrivateUse1, ToyGuard); REGISTER_GENERATOR_PRIVATEUSE1(make); getStreamFromPool(priority) {} */
      // pthread_atfork(0, 0, reseed); registerPrivateUse1Methods(&stubs); correlationId; struct S : c10::StorageImpl {};
      // TORCH_LIBRARY_IMPL(aten, QuantizedPrivateUse1, m) { m.impl("quantize_per_tensor", quantize); }
      #define NEVER_USED(f) torch::jit::TensorBackendMetaRegistry(at::kPrivateUse1, f, f);
      REGISTER_ALLOCATOR_CONFIG_PARSE_HOOK(parse, keys);
      REGISTER_ALLOCATOR(at::kCPU, &arena);
      struct Arena : json::Allocator { void* allocate(size_t n) { return malloc(n); } };
      struct Bystander {
        int deviceCount() const { return drvCount(); }
        Device getDevice() const { return drvCurrent(); }
        Device exchangeDevice(Device d) const { return drvSwap(d); }
        Stream getStream(Device d) const { return drvStream(d); }
        Allocator* getPinnedMemoryAllocator() const { return &pinned; }
        void allreduce(Tensors& t) { ring.sum(t); }
      };
    torch_toy/compiler.py: |
      from torch._dynamo import register_backend
      from torch.distributed import rpc

      # dist.Backend.register_backend("toyccl", make_group)
      register_backend(name="toy", compiler_fn=print)
      rpc.backend_registry.register_backend("TOY", print, print)
    tests/fake.cpp: |
      struct ToyGuard final : c10::impl::DeviceGuardImplInterface {
        Device getDevice() const override { return Device(kPrivateUse1, drvCurrent()); }
        void setDevice(Device d) const override { drvSelect(d.index()); }
        void uncheckedSetDevice(Device d) const noexcept override { setDevice(d); }
        Device exchangeDevice(Device d) const override { return Device(kPrivateUse1, drvSwap(d.index())); }
        Stream getStream(Device d) const override { return drvStream(d); }
        Stream exchangeStream(Stream s) const override { return drvSwapStream(s); }
        Stream getNewStream(Device d, int priority) const override { return pools[priority].next(d); }
        DeviceIndex deviceCount() const noexcept override { return drvCount(); }
        void synchronizeDevice(DeviceIndex i) const override { drvWait(i); }
      };
      C10_REGISTER_GUARD_IMPL(PrivateUse1, ToyGuard);

      struct ToyAllocator : c10::Allocator {
        DataPtr allocate(size_t n) override { return drvAllocate(n); }
      };
      REGISTER_ALLOCATOR(at::kPrivateUse1, &allocator);
      struct ToyGenerator : c10::GeneratorImpl {};
      static int watching = pthread_atfork(nullptr, nullptr, reseed_child);
      struct ToyStorage : c10::StorageImpl {};
      void install() {
        c10::SetStorageImplCreate(at::kPrivateUse1, &make_storage);
        torch::jit::TensorBackendMetaRegistry(at::kPrivateUse1, &write_layout, &read_layout);
      }
      TORCH_LIBRARY_IMPL(aten, QuantizedPrivateUse1, m) { m.impl("dequantize.self", dequantize); }
    docs/porting.cpp: |
      struct TOY_API ToyHooks : public at::PrivateUse1HooksInterface {
        bool hasPrimaryContext(DeviceIndex i) const override { return true; }
        bool isBuilt() const override { return true; }
        bool isAvailable() const override { return drvCount() > 0; }
        const Generator& getDefaultGenerator(DeviceIndex i) const override { return generators[i]; }
        Generator getNewGenerator(DeviceIndex i) const override { return make_generator<ToyGenerator>(i); }
        Device getDeviceFromPtr(void* p) const override { return drvOwner(p); }
        Allocator* getPinnedMemoryAllocator() const override { return &pinned; }
        void resizePrivateUse1Bytes(const Storage& s, size_t n) const;
        DeviceIndex deviceCount() const override { return drvCount(); }
        void setCurrentDevice(DeviceIndex i) const override { TORCH_CHECK(drvSelect(i) == DRV_SUCCESS); }
        DeviceIndex getCurrentDevice() const override { return drvCurrent(); }
        void init() const override { drvStart(); }
        DeviceIndex exchangeDevice(DeviceIndex i) const override { return drvSwap(i); }
        DeviceIndex maybeExchangeDevice(DeviceIndex i) const override { return drvSwapIfLive(i); }
        bool isPinnedPtr(const void* p) const override { return drvIsLocked(p); }
      };
      void ToyHooks::resizePrivateUse1Bytes(const Storage& s, size_t n) const { drvResize(s, n); }
      #define INSTALL(name) static bool name = (at::RegisterPrivateUse1HooksInterface(new ToyHooks()), true);
      INSTALL(toy)

      struct ToyStubs : public ProfilerStubs {
        void record(DeviceIndex* d, Event* e, int64_t* ns) const override { drvStamp(e); }
      };
      struct ToyTracer : libkineto::IActivityProfiler {};
      void attach(Activity& activity, const Launch& launch) { activity.id = launch.correlationId; }
      void start() { registerPrivateUse1Methods(&stubs); }
      REGISTER_PRIVATEUSE1_PROFILER(ToyTracer);
    tests/test_group.py: |
      import torch.distributed as dist

      dist.Backend.register_backend("toyccl", make_group, devices=["toy"])
