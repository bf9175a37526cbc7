"""Classes on PyTorch 2.13's bases, each with what the `pytorch` library finds.

tests/run/test_heirs_compile.py compiles them.
"""

INCLUDES = """
#include <ATen/core/CachingHostAllocator.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/Allocator.h>
#include <c10/core/TensorImpl.h>
"""
COPY = "void copy_data(void* to, const void* from, std::size_t bytes) const override {}"


def allocator(body, before=""):
    return f"{before}\nstruct Pool final : c10::Allocator {{\n{body}\n}};\nstatic Pool pool;"


def hooks(body, before=""):
    return f"{before}\nstruct Hooks : public at::PrivateUse1HooksInterface {{\n{body}\n}};"


def host(parameter):
    return f"""
        using Block = at::HostBlock<c10::Stream>;
        struct Host : at::CachingHostAllocatorImpl<c10::Stream, int> {{ void free_block({parameter}) override; }};"""


CASES = {
    "sound": (allocator(f"at::DataPtr allocate(const size_t n) override; {COPY}"), []),
    "const": (allocator(f"c10::DataPtr allocate(size_t n) const override; {COPY}"), ["stale allocate"]),
    "lacking": (allocator("c10::DataPtr allocate(unsigned long) override;"), ["lacks copy_data"]),
    "abstract": ("struct Base : c10::Allocator { c10::DataPtr allocate(size_t) override; }; Base* base;", []),
    "inherited": (
        f"""namespace mine {{ using namespace c10; struct Base : Allocator {{ {COPY} virtual void trim(int) = 0; }};
        struct Leaf : Base {{ DataPtr allocate(size_t); void trim(int) override; }}; auto* leaf = new Leaf(); }}""",
        [],
    ),
    "namesake": (
        "namespace sdk { struct Allocator { virtual void a(); }; struct B : Allocator { void a() override; }; }",
        [],
    ),
    "alias": (hooks("bool hasPrimaryContext(Index) const override;", "typedef signed char Index;"), []),
    "other-integer": (hooks("bool hasPrimaryContext(int index) const override;"), ["stale hasPrimaryContext"]),
    "east-const": (hooks("bool isPinnedPtr(void const *data = nullptr) const final;"), []),
    "const-pointer": (
        hooks("bool isPinnedPtr(const Raw p) const override;", "using Raw = void*;"),
        ["stale isPinnedPtr"],
    ),
    "removed": (hooks("void initPrivateUse1() const override {}"), ["stale initPrivateUse1"]),
    "hiding": (hooks("const at::Generator& getDefaultGenerator(c10::DeviceIndex);"), ["hides getDefaultGenerator"]),
    "overload": (hooks("void init() const override; void init(int);"), []),
    "virtual-by-macro": ("struct Impl : c10::TensorImpl { const at::Storage& storage() const override; };", []),
    "template": (host("Block* block"), []),
    "template-mismatch": (host("Block& block"), ["stale free_block"]),
    "version-test": (hooks("#if TORCH_VERSION_MINOR > 99\nvoid init() override;\n#endif"), []),
    "macro-for-const": (hooks("void init() MAYBE_CONST override;", "#define MAYBE_CONST const"), None),
    "macro-for-method": (
        allocator("c10::DataPtr allocate(size_t) override;\nMY_COPY()", f"#define MY_COPY() {COPY}"),
        None,
    ),
}
