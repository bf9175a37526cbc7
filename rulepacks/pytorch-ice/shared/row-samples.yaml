# Additions to `bare` that the tests of several rows read.
samples:
  cpp_fallbacks:
    csrc/fallback.cpp: |
      void on_host(const c10::OperatorHandle& op, Stack* stack) { at::native::cpu_fallback(op, stack); }
      TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(CppFunction::makeFromBoxedFunction<&on_host>()); }
      TORCH_LIBRARY_IMPL(_, AutogradPrivateUse1, m) { m.fallback(CppFunction::makeFallthrough()); }
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
        m.impl("erfinv", CppFunction::makeFromBoxedFunction<&toy_cpu_fallback>());
        m.impl("alias", CppFunction::makeFallthrough());
      }
  python_fallbacks:
    torch_toy/ops.py: |
      from torch.library import Library, fallthrough_kernel

      everything = Library("_", "IMPL")
      everything.fallback(on_host, "PrivateUse1")
      everything.fallback(fallthrough_kernel, "AutogradPrivateUse1")
      aten = Library("aten", "IMPL", "PrivateUse1")
      aten.impl("sin", cpu_fallback)
      aten.impl("alias", fallthrough_kernel)
  fallback_decoys:
    csrc/fallback.cpp: |
      void refuse(const c10::OperatorHandle& op, Stack* stack) { TORCH_CHECK(false, "no kernel"); }
      TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(CppFunction::makeFromBoxedFunction<&refuse>()); }
      TORCH_LIBRARY_IMPL(_, AutocastPrivateUse1, m) { m.fallback(CppFunction::makeFallthrough()); }
      // TORCH_LIBRARY_IMPL(_, AutogradPrivateUse1, m) { m.fallback(call_fallback_fn<&on_host>()); }
  fallthrough_template:
    codegen/fallback.jinja2: |
      TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) { m.impl({{ name }}, torch::CppFunction::makeFallthrough()); }
  cpp_custom_operator:
    csrc/custom.cpp: |
      struct Swirl : public torch::autograd::Function<Swirl> { static variable_list backward(Context* c); };
      TORCH_LIBRARY_FRAGMENT(toy, m) { m.def("swirl(Tensor x) -> Tensor"); }
      TORCH_LIBRARY_IMPL(toy, PrivateUse1, m) { m.impl("swirl", swirl); }
      TORCH_LIBRARY_IMPL(toy, Meta, m) { m.impl("swirl", swirl_shape); }
  python_custom_operator:
    torch_toy/custom.py: |
      from torch.autograd import Function
      from torch.library import custom_op

      @custom_op("toy::swirl", mutates_args=(), device_types="toy")
      def swirl(x):
          return launch(x)

      @swirl.register_fake
      def swirl_shape(x):
          return x.new_empty(x.shape)

      class Swirl(Function):
          @staticmethod
          def backward(context, gradient):
              return unswirl(gradient)
  custom_operator_decoys:
    csrc/vision.cpp: |
      TORCH_LIBRARY_FRAGMENT(torchvision, m) { m.def("nms(Tensor x) -> Tensor"); }
      TORCH_LIBRARY_IMPL(torchvision, PrivateUse1, m) { m.impl("nms", nms); }
      TORCH_LIBRARY_IMPL(_c10d_functional, Meta, m) { m.impl("all_reduce", shape); }
      // TORCH_LIBRARY(toy, m) { m.def("swirl(Tensor x) -> Tensor"); }
    torch_toy/tape.py: |
      # torch.library.custom_op("toy::swirl")
      class Tape:  # Not a torch.autograd.Function.
          def backward(self):
              return self.rewind()
  library_opened_by_macro:
    csrc/custom.cpp: |
      OPEN_TOY_OPERATORS(ops) {
        ops.def("swirl(Tensor x) -> Tensor");
        ops.impl("swirl", torch::kPrivateUse1, &swirl);
        ops.impl("swirl", torch::kMeta, &swirl_shape);
      }
  unfollowed_custom_operator:
    csrc/custom.cpp: |
      static auto made = c10::RegisterOperators().op(schema_of(kSwirl), options(c10::DispatchKey::Meta));
      struct SwirlBackward : public torch::autograd::Node { variable_list apply(variable_list&& grads) override; };
  nightly_ci:
    .github/workflows/nightly.yml: |
      on:
        schedule: [{cron: "0 3 * * *"}]
      jobs:
        test:
          steps:
            - run: pip install --pre torch
            - run: pytest tests
        shared:
          uses: pytorch/pytorch-integration-tests/.github/workflows/run.yml@main
    tests/test_generic.py: |
      class TestAdd(TestCase):
          def test_add(self, device):
              torch.ones(1, device=device)
      instantiate_device_type_tests(TestAdd, globals())
  lint_only_ci:
    .github/workflows/lint.yml: |
      on:
        schedule: [{cron: "0 3 * * *"}]
      jobs:
        lint:
          steps:
            # pytorch-integration-tests comes later
            - run: pip install pytest --pre torch
            - run: ruff check  # then pytest tests
    tests/test_generic.py: |
      class TestAdd(TestCase):
          def test_add(self, device):
              torch.ones(1, device=device)
      instantiate_device_type_tests(TestAdd, globals())
  registered_with_compiler:
    torch_toy/interface.py: |
      from torch._dynamo.device_interface import DeviceInterface
      class ToyInterface(DeviceInterface):
          @staticmethod
          def device_count():
              return driver.count()
    torch_toy/compiler.py: |
      NAME = "toy"
      def install():
          from torch._dynamo.device_interface import register_interface_for_device
          from torch._inductor.codegen import common
          from .interface import ToyInterface
          for index in range(4):
              register_interface_for_device(f"{NAME}:{index}", ToyInterface)
          common.register_backend_for_device(NAME, ToyScheduling, ToyWrapper)
  unregistered_compiler_classes:
    torch_toy/interface.py: |
      from torch._dynamo.device_interface import DeviceInterface
      from torch._inductor.scheduler import BaseScheduling
      class ToyInterface(DeviceInterface):
          def device_count(): return driver.count()
      class ToyScheduling(BaseScheduling):
          def flush(self): self.emit()
  compiler_decoys:
    torch_toy/compiler.py: |
      from torch._inductor.codegen.common import register_backend_for_device
      # register_interface_for_device("toy", ToyInterface)
      register_backend_for_device("cpu", Tuned, Wrapper)
    tests/fake.py: |
      from torch._dynamo.device_interface import DeviceInterface, register_interface_for_device
      class Fake(DeviceInterface):
          def device_count(): return count()
      register_interface_for_device("toy", Fake)
  compiler_of_its_own:
    torch_toy/compiler.py: |
      from torch._dynamo import register_backend
      @register_backend
      def toy(graph, inputs): return build(graph)
