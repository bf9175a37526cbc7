# Ways to register `sort` and `topk`, and the points that the sorting row gives each. `?` marks an unverified row.
tables merged, renamed and wrapped:
  points: "2"
  files:
    ops.py: |
      import torch
      def with_out(f):
          def run(*args, out):
              return out.assign(f(*args))
          return run
      OUT = {"aten.topk.values": lambda x, k: x.best(k)}
      ALL = {**{k: with_out(v) for k, v in OUT.items()}, **{"aten.sort": Array.order}}
      for k, v in ALL.items():
          torch.library.impl(k.replace("aten.", "aten::"), "privateuseone")(v)
an object that is handed the library and the table:
  points: "2"
  files:
    registrar.py: |
      class Registrar:
          def __init__(self, config, lib, unused=None):
              self.lib, self.key = lib, "PrivateUse1"
              self.config = [item for item in config if item[1].__name__ not in (unused or [])]
              self.each()
          def each(self):
              for name, function in self.config:
                  self.one(name, function)
          def one(self, name, function):
              self.lib.impl(name, function, self.key)
    enable.py: |
      import torch
      from .registrar import Registrar
      from .kernels import order, best
      CONFIG = (("sort", order), ("topk", best))
      def enable(lib=torch.library.Library("aten", "IMPL")):
          Registrar(CONFIG, lib=lib)
    kernels.py: |
      def order(x): return launch(x)
      def best(x): return launch(x)
classes kept by a registry object:
  points: "2"
  files:
    registry.py: |
      import torch
      class Registry:
          def __init__(self):
              self._kernels = {}
          def add(self, names):
              def keep(cls):
                  for name in [names] if isinstance(names, str) else names:
                      self._kernels[name] = cls()
                  return cls
              return keep
          def install(self):
              self._lib = torch.library.Library("aten", "IMPL")
              for name, kernel in self._kernels.items():
                  self._lib.impl(name.split("::")[-1], kernel, "PrivateUse1")
      REGISTRY = Registry()
      def register(names):
          return REGISTRY.add(names)
    ops.py: |
      from .registry import register
      @register("aten::sort")
      class Sort:
          def __call__(self, x): return launch(x)
      @register(["aten::topk", "aten::topk.values"])
      class TopK:
          def __call__(self, x): return launch(x)
every overload of operator objects:
  points: "2"
  files:
    ops.py: |
      import torch
      aten = torch.ops.aten
      lib = torch.library.Library("aten", "IMPL")
      def install():
          for packet in (aten.sort, getattr(aten, "topk")):
              for overload in packet.overloads():
                  lib.impl(getattr(packet, overload), run, torch._C._get_privateuse1_backend_name())
a partial, with the name taken from the function:
  points: "2"
  files:
    ops.py: |
      from functools import partial
      from torch.library import Library
      bind = partial(Library("aten", "IMPL").impl, dispatch_key="PrivateUse1")
      def kernel(function):
          bind(function.__name__, function)
      @kernel
      def sort(x): return launch(x)
      @kernel
      def topk(x): return launch(x)
keywords in another order:
  points: "2"
  files:
    ops.py: |
      import torch
      lib = torch.library.Library("aten", "IMPL")
      lib.impl(dispatch_key="PrivateUse1", fn=order, op_name="sort")
      torch.library.register_kernel(torch.ops.aten.topk.default, ["cpu", "toy"], best)
a catch-all that reads a table:
  points: "2"
  files:
    ops.py: |
      import torch
      TABLE = {"aten::sort": order, "aten::topk": best}
      def anything(op, *args):
          return TABLE[op.name()](*args)
      lib = torch.library.Library("_", "IMPL")
      lib.fallback(anything, dispatch_key="PrivateUse1")
a table in a class, behind a handler in another module:
  points: "2"
  files:
    table.py: |
      class Lowerings:
          known = {}
          @classmethod
          def of(cls, *ops):
              def keep(function):
                  cls.known.update({op: function for op in ops})
                  return function
              return keep
    tensor.py: |
      import torch
      from .table import Lowerings
      class Toy(torch.Tensor):
          @classmethod
          def __torch_dispatch__(cls, func, types, args, kwargs):
              return Lowerings.known[func](*args)
    ops.py: |
      from torch import ops
      from .table import Lowerings
      @Lowerings.of(ops.aten.sort.default, ops.aten.topk.default)
      def order(x): return launch(x)
a Python wrapper that computes on the CPU:
  points: "1"
  files:
    ops.py: |
      import torch
      from torch.utils._pytree import tree_map
      lib = torch.library.Library("aten", "IMPL")
      def down(x):
          return x.cpu() if isinstance(x, torch.Tensor) else x
      def quick(op):
          def run(*args):
              result = op(*tree_map(down, args))
              return tree_map(lambda x: x.to("toy"), result)
          return run
      for name in ["sort", "topk"]:
          lib.impl(name, quick(getattr(torch, name)), "PrivateUse1")
a Python kernel that takes the CPU for some inputs:
  points: "2"
  files:
    ops.py: |
      import torch
      lib = torch.library.Library("aten", "IMPL")
      def sort(x):
          if x.dtype == torch.half:
              return launch(x)
          return torch.sort(x.cpu())
      def topk(x, k):
          return launch(x, k.cpu().item()).to(x.device)
      lib.impl("sort", sort, "PrivateUse1")
      lib.impl("topk", topk, "PrivateUse1")
Python kernels that raise:
  points: "0"
  files:
    ops.py: |
      import torch
      def later(*args):
          raise NotImplementedError
      for name in ["sort", "topk"]:
          torch.library.impl(f"aten::{name}", "toy", later)
names from compiled code:
  points: "0?"
  files:
    ops.py: |
      import torch
      from . import _C
      lib = torch.library.Library("aten", "IMPL")
      for name in _C.operators():
          lib.impl(name, _C.kernel(name), "PrivateUse1")
an empty table that something else may fill:
  points: "0?"
  files:
    ops.py: |
      import torch
      PENDING = []
      def install():
          for name, function in PENDING:
              torch.library.impl(name, "toy")(function)
a key that only a run settles:
  points: "0?"
  files:
    ops.py: |
      import os, torch
      lib = torch.library.Library("aten", "IMPL")
      lib.impl("sort", order, os.environ["KEY"])
kernels for Meta:
  points: "0"
  files:
    ops.py: |
      import torch
      lib = torch.library.Library("aten", "IMPL", "Meta")
      for name in shapes():
          lib.impl(name, shape)
an operator that is only named:
  points: "0?"
  files:
    ops.py: |
      import torch
      SERVED = {torch.ops.aten.topk.default}
stringised and pasted names:
  points: "2"
  files:
    ops.h: |
      #define TEXT(x) #x
      #define BIND(op) lib.impl(TEXT(op), TORCH_FN(toy_##op));
      #define BIND_AS(op, overload) lib.impl("aten::" #op "." #overload, toy_##op##_##overload);
    ops.cpp: |
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, lib) { BIND(sort) BIND_AS(topk, values) }
a list of macros, applied to a macro:
  points: "2"
  files:
    ops.cpp: |
      #define EACH_OP(_) _(sort) _(topk)
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
      #define ONE(name) m.impl(#name, &toy::name);
        EACH_OP(ONE)
      #undef ONE
      }
an included list, read twice:
  points: "2"
  files:
    ops.cpp: |
      #define OP(name) Tensor toy_##name(const Tensor&);
      #include "ops.def"
      #undef OP
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
      #define OP(name) m.impl(#name, toy_##name);
      #include "ops.def"
      }
    ops.def: |
      OP(sort)
      OP(topk)
a loop over a table of names:
  points: "1"
  files:
    ops.cpp: |
      static void quick(const OperatorHandle& op, Stack* stack) { at::native::cpu_fallback(op, stack); }
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
        std::vector<std::string> names = {"sort", "topk"};
        for (auto& name : names) {
          m.impl(name.c_str(), torch::CppFunction::makeFromBoxedFunction<&quick>());
        }
      }
a table of rows, read by index:
  points: "2"
  files:
    ops.cpp: |
      static const Row kRows[] = {{"sort", order}, {"topk", best}};
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
        for (size_t i = 0; i < 2; ++i) m.impl(kRows[i].name, kRows[i].function);
      }
a function template that is handed the name:
  points: "2"
  files:
    ops.cpp: |
      template <auto F> void bind(torch::Library& library, const char* name) { library.impl(name, F); }
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { bind<order>(m, "sort"); bind<best>(m, "topk"); }
a local lambda that is handed the name:
  points: "2"
  files:
    ops.cpp: |
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
        auto bind = [&](const char* name, auto function) { m.impl(name, function); };
        bind("sort", order);
        bind("topk", best);
      }
a library object:
  points: "2"
  files:
    ops.cpp: |
      void install() {
        static auto m = MAKE_TORCH_LIBRARY_IMPL(aten, PrivateUse1);
        m.impl("sort", order);
        m.impl("topk", best);
      }
kernels that name their own key:
  points: "2"
  files:
    ops.cpp: |
      TORCH_LIBRARY_FRAGMENT(aten, m) {
        m.impl("sort", c10::DispatchKey::PrivateUse1, order);
        m.impl("topk", torch::dispatch(c10::kPrivateUse1, best));
      }
a forwarder to a round trip in another file:
  points: "1"
  files:
    ops.cpp: |
      Pair wrap_sort(const Tensor& self) { return toy::order(self); }
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
        m.impl("sort", wrap_sort);
        m.impl("topk", [](const Tensor& self, int k) { return at::topk(self.to(at::kCPU), k); });
      }
    order.cpp: |
      Pair order(const Tensor& self) {
        if (self.numel() == 0) return {self, self};
        auto host = self.to(at::kCPU);
        auto [values, indices] = host.sort();
        return {values.to(self.device()), indices.to(self.device())};
      }
C++ kernels that only read an index, or fall back for some inputs:
  points: "2"
  files:
    ops.cpp: |
      Tensor order(const Tensor& self) {
        if (supported(self)) { return launch(self); }
        return at::sort(self.cpu());
      }
      Tensor best(const Tensor& self, const Tensor& k) {
        auto count = k.cpu().item<int>();
        auto out = launch(self, count);
        return out.to(self.options());
      }
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("sort", order); m.impl("topk", best); }
a guard that throws only sometimes:
  points: "2"
  files:
    ops.cpp: |
      void allow() { if (allowed) return; TORCH_CHECK(false, "off"); }
      Tensor run(const Tensor& self) { allow(); return launch(self); }
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("sort", run); m.impl("topk", run); }
a catch-all that takes the CPU only sometimes:
  points: "1?"
  files:
    ops.cpp: |
      void any(const OperatorHandle& op, Stack* stack) {
        if (compiles(op)) { record(op, stack); } else { at::native::cpu_fallback(op, stack); }
      }
      TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(CppFunction::makeFromBoxedFunction<&any>()); }
a catch-all that copies scalars to the CPU for a compiler:
  points: "0?"
  files:
    ops.cpp: |
      void any_fallback(const OperatorHandle& op, Stack* stack) { graph.add(op, stack->back().toTensor().cpu()); }
      TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(CppFunction::makeFromBoxedFunction<&any_fallback>()); }
a Python catch-all that runs the operator on copies:
  points: "1"
  files:
    ops.py: |
      import torch
      def anything(op, *args):
          return wrap(op(*[each.cpu() for each in args]))
      torch.library.Library("_", "IMPL").fallback(anything, "PrivateUse1")
a heading that is not known:
  points: "0?"
  files:
    ops.yaml: |
      supported: [abs]
      lowered: [sort, topk]
a list of what a model uses:
  points: "0"
  files:
    used.yaml: |
      - aten::sort
      - aten::topk
      - aten::addmm
    trim.py: |
      USED = "used.yaml"
a list that the build writes:
  points: "0?"
  files:
    ops.cpp: |
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
      #include "generated/ops.inc"
      }
a registry that is filled at run time:
  points: "0?"
  files:
    ops.cpp: |
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { for (auto& each : Registry::all()) each.install(m); }
a generator whose list is not found:
  points: "0?"
  files:
    emit.py: |
      BLOCK = """TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {{
      {lines}
      }}"""
a dispatch stub alone:
  points: "0?"
  files:
    ops.cpp: |
      REGISTER_PRIVATEUSE1_DISPATCH(topk_stub, &best);
macros that open a block, and a list that is included twice:
  points: "2"
  files:
    common.h: |
      #define OPS(lib) TORCH_LIBRARY_IMPL(aten, PrivateUse1, lib)
      #define ONE(name, f) OPS(lib) { lib.impl(name, f); }
    list.def: |
      OP(sort)
    ops.cpp: |
      #define OP(name) Pair name##_kernel(Tensor x) { return launch(x); }
      #include "list.def"
      #undef OP
      OPS(m) {
      #define OP(name) m.impl(#name, name##_kernel);
      #include "list.def"
      }
      ONE("topk", best)
a bare macro from elsewhere in a block:
  points: "0?"
  files:
    ops.cpp: "TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { SDK_KERNELS; }"
a library whose address is handed away:
  points: "0?"
  files:
    ops.cpp: "TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { sdk::fill(&m); }"
a library that is stored in an object:
  points: "0?"
  files:
    ops.cpp: "TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { sdk::Filler{m}.run(); }"
a key that the build defines:
  points: "0?"
  files:
    ops.cpp: 'TORCH_LIBRARY_IMPL(aten, BUILD_KEY, m) { m.impl("sort", order); }'
a macro from elsewhere beside the dispatcher's own names:
  points: "0?"
  files:
    ops.cpp: |
      SDK_KERNEL("_local_scalar_dense", item)
      SDK_KERNEL("topk", best)
bodies in a third file that throw through a macro:
  points: "0"
  files:
    common.h: "#define LATER(what) TORCH_CHECK(false, what)\n"
    order.cpp: 'Pair order(Tensor x) { LATER("order"); }'
    ops.cpp: 'TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("sort", order); m.impl("argsort", order); m.impl("topk", order); }'
a generator over TOML with a planned group:
  points: "1"
  files:
    emit.py: render("ops.j2", "ops.toml")
    ops.j2: &template |
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { {% for op in ops %} m.impl("{{ op.name }}", {{ op.call }}); {% endfor %} }
    ops.toml: |
      [group.topk]
      ops = [{ aten = "sort.values_stable", call = "Order" }]
      [group.later]
      status = "planned"
      ops = [{ aten = "topk.values", call = "Best" }]
a generator over JSON that skips by a word of its own:
  points: "0"
  files:
    emit.py: |
      render("ops.j2", [op for op in load("ops.json") if op["stage"] != "someday"])
    ops.j2: *template
    ops.json: '[{"name": "mm", "stage": "now"}, {"name": "sort", "stage": "someday"}, {"name": "topk", "enabled": false}]'
a generator over CSV:
  points: "2"
  files:
    emit.py: render("ops.j2", "ops.csv")
    ops.j2: *template
    ops.csv: "\uFEFFcall,op,enabled\r\nOrder,sort,yes\r\nBest,topk,yes\r\nGemm,mm,no\r\n"
a generator over plain text, with an operator on the CPU:
  points: "1"
  files:
    emit.py: render("ops.j2", "ops.txt")
    ops.j2: *template
    ops.txt: "# name kernel\naten::sort Order\ntopk cpu\n"
a generator over its own Python list:
  points: "2"
  files:
    emit.py: |
      OPS = [Op("sort", "Order"), Op("topk.values", call="Best")]
      LINES = [f'm.impl("{op.name}", {op.call});' for op in OPS]
a list that the generator does not read:
  points: "0?"
  files:
    emit.py: render("ops.j2", fetch())
    ops.j2: *template
    seen.json: '["sort", "topk"]'
subclasses that their base registers:
  points: "2"
  files:
    base.py: |
      import torch
      class Kernel:
          def __init_subclass__(cls, op):
              torch.library.Library("aten", "IMPL").impl(op, cls(), "PrivateUse1")
          def __call__(self, x):
              return launch(x)
    kernels.py: |
      from .base import Kernel
      class Order(Kernel, op="sort"): pass
      class Best(Kernel, op="topk"): pass
classes that a metaclass collects:
  points: "2"
  files:
    ops.py: |
      import torch
      TABLE = {}
      class Collected(type):
          def __new__(meta, name, bases, members):
              cls = super().__new__(meta, name, bases, members)
              TABLE[name.lower()] = cls.run
              return cls
      class Kernel(metaclass=Collected):
          def run(x): return launch(x)
      class Sort(Kernel): pass
      class TopK(Kernel): pass
      def install(lib=torch.library.Library("aten", "IMPL")):
          for name, run in TABLE.items():
              lib.impl(name, run, "PrivateUse1")
subclasses and a module's members in loops:
  points: "2"
  files:
    kernels.py: |
      def op_topk(x): return launch(x)
    ops.py: |
      import torch
      from . import kernels
      class Kernel:
          def run(x): return launch(x)
      class Order(Kernel):
          op = "sort"
      def install(lib=torch.library.Library("aten", "IMPL")):
          for each in Kernel.__subclasses__():
              lib.impl(each.op, each.run, "PrivateUse1")
          for name, run in vars(kernels).items():
              lib.impl(name.removeprefix("op_"), run, "PrivateUse1")
a forwarder to a body in a third file that throws:
  points: "0"
  files:
    order.cpp: 'Pair order(Tensor x) { throw Error("later"); }'
    ops.cpp: |
      Pair wrap(Tensor x) { return toy::order(x); }
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl("sort", wrap); m.impl("topk", wrap); }
a generator whose list is damaged:
  points: "0?"
  files:
    emit.py: render("ops.j2", "ops.json")
    ops.j2: *template
    ops.json: '[{"name": "sort"}, {"name": '
