id: unimplemented-virtual
title: Every concrete class implements the pure virtual methods of its PyTorch base
severity: fail
rationale: No object can be made of a class that lacks one.
each: lack in lacking_virtuals
at: lack.heir
evidence: "{virtual_is_lacking(lack.heir, lack.virtual)}"
fix: Override it, as `{lack.virtual.header}` declares it.
tests:
  - name: a method that PyTorch added
    set: {pytorch_version: "2.13"}
    files:
      pool.cpp: |
        struct Pool : c10::Allocator { c10::DataPtr allocate(size_t) override; };
        static Pool pool;
    status: FAIL
    says: "`Pool` lacks `copy_data("
  - {name: a release without it, set: {pytorch_version: "2.1"}, files: {pool.cpp: "struct Pool : c10::Allocator { c10::DataPtr allocate(size_t) const override; }; Pool pool;"}}
  - name: a class of which no object is made
    files: {pool.cpp: "struct Pool : c10::Allocator { c10::DataPtr allocate(size_t) override; };"}
  - name: a class for older releases
    files:
      pool.cpp: |
        #if TORCH_VERSION_MINOR < 3
        struct Pool : c10::Allocator { c10::DataPtr allocate(size_t) const override; };
        static Pool pool;
        #endif
