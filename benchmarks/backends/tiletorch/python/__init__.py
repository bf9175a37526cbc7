import os
import tile_runtime
import torch

torch.ops.load_library(os.path.join(os.path.dirname(__file__), "libtiletorch_core.so"))


class inferenceModel:
    def __init__(self, model):
        self.model, self.executable = model, None

    def __call__(self, *args):
        if self.executable is None:
            with tile_runtime.capture() as graph:
                graph.outputs(self.model.to("ipu")(*[a.to("ipu") for a in args]))
            self.executable = graph.compile()
        return self.executable.run(*args)
