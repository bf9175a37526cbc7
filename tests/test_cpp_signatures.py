import pytest

METHOD = "first(cpp_classes(codebase(target.files()), 'A')).method('f')"


@pytest.mark.parametrize(
    ("parameters", "types"),
    [
        ("void", ""),
        ("const ::ns::Index i = -1, ns::T const &, char const * const p", "Index|const T&|const char*"),
        ("[[maybe_unused]] void **e, unsigned long n /* size */, T&& t", "void**|unsigned long|T&&"),
        ("std::map<int, const ns::T*> & m = {}, std::size_t", "map<int,const T*>&|size_t"),
    ],
)
def test_parameter_types_have_one_spelling(evaluate, parameters, types):
    source = f"struct A {{ void f({parameters}); }};"
    assert evaluate(f"'<' + '|'.join({METHOD}.parameter_types)", {"a.cpp": source}) == f"<{types}"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("struct A { const T& f(const T& x) { return g(); } };", ""),
        ("struct A { virtual T* f(int x = 0) const = 0; };", "const virtual pure"),
        ("struct A { auto f() noexcept -> const T& final; };", "virtual override"),
        ("struct A { int f(Id) const override; };\nint A::f(int x) const { return x; }", "const virtual override"),
    ],
)
def test_the_words_around_a_signature(evaluate, source, words):
    flags = ", ".join(f"'{word}' if m.is_{word} else none" for word in ("const", "virtual", "pure", "override"))
    assert evaluate(f"'<' + first(' '.join([{flags}]) for m in [{METHOD}])", {"a.cpp": source}) == f"<{words}"
