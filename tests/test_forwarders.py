import pytest

CODE = "codebase(target.files())"
HOLDER = f"first(cpp_classes({CODE}, 'A'))"
PYTHON = "def idle(x): pass\ndef busy(x): driver.go(x)\ndef zero(): return 0\ndef refuse(): raise ValueError"


@pytest.mark.parametrize(
    ("statements", "body"),
    [
        ('runtime().attr("idle")(x);', "empty"),
        ('runtime().attr("busy")(x);', "real"),
        ('runtime().attr("refuse")();', "throws"),
        ('runtime().attr("elsewhere")();', "real"),
        ('auto m = py::module_::import("a"); auto n = m.attr("zero")().cast<int>(); return n;', "constant"),
        ('return lookup("zero")().cast<int>();', "constant"),
        ('return symbol("zero")();', "real"),
        ('PyObject_CallMethod(module, "idle", "i", x);', "empty"),
        ('drain(runtime().attr("zero")());', "real"),
        ('current = runtime().attr("zero")();', "real"),
        ('runtime().attr("idle")(x); drain();', "real"),
        ("return State::current;", "real"),
        ("return this->count;", "real"),
        ("return x->query();", "real"),
        ("return Kind::Fast;", "constant"),
        ("\n#ifdef DRIVER\ndrain();\n#else\nthrow Error();\n#endif\n", "real"),
    ],
)
def test_a_cpp_body_is_as_real_as_what_it_reaches(evaluate, statements, body):
    source = f"auto lookup(const char* n) {{ return m.attr(n); }}\nstruct A {{ int f(T x) {{ {statements} }} }};"
    assert evaluate(f"{HOLDER}.method('f').body", {"a.cpp": source, "a.py": PYTHON}) == body


@pytest.mark.parametrize(
    ("binding", "expected"),
    [
        ('m.def("f", [](int x) {});', "none empty"),
        ('m.def("f", &ns::one, "Counts.");', "none constant"),
        ('m.def("f", &elsewhere);', "none real"),
        ('static PyMethodDef t[] = {{"f", (PyCFunction)one, METH_O}};', "none constant"),
        ('nb::class_<S>(m, "S").def("g", [] { a(); }).def("f", [](S& s) { wait(s); });', "S real"),
        ('py::class_<S, Base<S>>(m, "f");', "none real"),
        ('m.attr("f") = 3;', "none real"),
        ('m.attr("f")(); Names names = {{"f", "g"}}; // m.def("f", &one);', "none none"),
    ],
)
def test_exports(evaluate, binding, expected):
    source = f"int one() {{ return 1; }}\nvoid bind(Module m) {{\n{binding}\n}}"
    export = f"first(cpp_exports({CODE}, 'f'))"
    assert evaluate(f"str({export}.owner) + ' ' + str({export}.body)", {"a.cpp": source}) == expected


def test_macros_among_members(evaluate):
    source = "struct B { MORE(g); };\nstruct A : B {\n  int f(SIZE(3) x) { CHECK(x); }\n  FORWARD(h, 1);\n};"
    assert evaluate(f"[each.code for each in {HOLDER}.member_macros]", {"a.cpp": source}) == "FORWARD(h, 1), MORE(g)"


@pytest.mark.parametrize("alias", ["using Other = ns::Base;", "typedef Base Other;", "#define Other ns::Base"])
def test_a_base_under_another_name(evaluate, alias):
    files = {"a.h": f"{alias}\n", "a.cpp": "struct A : Other {};"}
    assert evaluate(f"first(cpp_subclasses({CODE}, 'Base')).name", files) == "A"


@pytest.mark.parametrize(
    ("source", "kinds"),
    [
        ("m = types.SimpleNamespace(f=print)", "[]"),
        ("m = type('M', (), {'f': print})", "[]"),
        ("m = types.SimpleNamespace(**table)", "[value]"),
        ("m = vendor.load()", "[value]"),
        ("m = types.ModuleType('m')\nfor n in names: setattr(m, n, 1)", "[value]"),
        ("m = sys.modules[__name__]\nglobals().update(table)", "[value]"),
        ("m = sys.modules[__name__]\nfrom native import *", "[external]"),
        ("class M:\n    def __getattr__(self, name): ...\nm = M()", "[function]"),
    ],
)
def test_what_may_add_attributes(evaluate, source, kinds):
    openings = "python_module(target.file('a.py')).member('m').openings"
    assert evaluate(f"'[' + ' '.join(each.kind for each in {openings}) + ']'", f"import sys, types\n{source}") == kinds


def test_a_python_function_passes_on_through_conversions(evaluate):
    source = "import native\ndef count(): return int(native.count())\ndef ready(): return count() > 0"
    assert evaluate("python_module(target.file('a.py')).member('ready').passes_to.name", source) == "native.count"


HELPERS = """
template <class R> R ask(const char* name) { return driver.attr(name)(); }
void others() { ask("idle"); ask("busy"); }
void refuse(const char* what) { throw Error(what); }
#define LATER(what) do { throw Error(what); } while (0)
#ifdef DRIVER
#define MAYBE() drain()
#else
#define MAYBE() throw Error()
#endif
"""


@pytest.mark.parametrize(
    ("statements", "body"),
    [
        ('return ask<int>("zero");', "constant"),
        ('*x = ask<int>("refuse");', "throws"),
        ('if (x) ask("refuse"); drain();', "real"),
        ('ask("unwritten");', "throws"),
        ('LATER("events");', "throws"),
        ("MAYBE();", "real"),
        ('refuse("events"); return 0;', "throws"),
        ("others(); return 0;", "real"),
    ],
)
def test_a_cpp_body_throws_through_helpers_and_macros(evaluate, statements, body):
    source = f"{HELPERS}struct A {{ int f(T x) {{ {statements} }} }};"
    assert evaluate(f"{HOLDER}.method('f').body", {"a.cpp": source, "a.py": PYTHON}) == body


@pytest.mark.parametrize(
    ("statement", "body"),
    [
        ("for name, own in {'f': 'zero'}.items():\n    globals()[name] = getattr(b, own)", "constant"),
        ("for name in NAMES:\n    setattr(sys.modules[__name__], name, b.refuse)", "throws"),
        ("for name, each in [('f', b.busy), ('g', b.idle)]:\n    globals()[f'{name}'] = each", "real"),
        ("globals().update({name: b.idle for name in NAMES})", "empty"),
        ("globals().update(f=b.busy)", "real"),
        ("for name in NAMES:\n    globals()[name] = getattr(b, name)", "none"),
        ("for name in listed():\n    globals()[name] = b.busy", "none"),
    ],
)
def test_members_that_a_loop_or_a_table_sets(evaluate, statement, body):
    files = {"a.py": f"import sys\nimport b\nNAMES = ('f', 'g')\n{statement}\n", "b.py": PYTHON}
    assert evaluate("str(python_module('a').member('f').body)", files) == body
