id: stale-override
title: Every override matches a virtual method of its PyTorch base
severity: fail
rationale: A method that says `override` and matches nothing does not compile.
each: method in broken_overrides
let:
  wanted: first(method.namesakes)
evidence: "{override_is_stale(method)}"
fix: '{f"Declare it as `{wanted.signature}`." if wanted else "Remove it, or drop `override` if the backend calls it."}'
tests:
  - name: a `const` that PyTorch dropped
    set: {pytorch_version: "2.13"}
    files: &constant
      pool.cpp: "struct Pool : c10::Allocator { c10::DataPtr allocate(size_t) const override; };"
    status: FAIL
    says: "`c10::Allocator` declares `allocate(size_t)`"
  - {name: a release that has it, set: {pytorch_version: "2.1"}, files: *constant}
  - name: each branch of a version test
    set: {pytorch_version: "2.13"}
    files:
      pool.cpp: |
        struct Pool : c10::Allocator {
        #if TORCH_VERSION_MINOR < 3
          c10::DataPtr allocate(size_t) const override;
        #else
          c10::DataPtr allocate(size_t) override;
          void trim() override;  // expect: fail
        #endif
        };
  - name: a patch that declares the method
    files:
      pool.cpp: &trims "struct Pool : c10::Allocator { void trim() override; };"
      patches/pool.patch: "+  virtual void trim() {}"
  - name: a patch that only has the word
    files: {pool.cpp: *trims, patches/pool.patch: "+  name.trim();"}
    status: FAIL
  - name: a base that only builds for CUDA have
    files:
      pool.cpp: "struct Pool : c10::cuda::CUDACachingAllocator::CUDAAllocator { void trim() override; };"
