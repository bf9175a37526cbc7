from ..table import launch, serves

class Layer:
    def __init_subclass__(cls, op, **kw):
        super().__init_subclass__(**kw)
        serves(op)(cls())

    def __call__(self, *args):
        return launch(self.program, *args)

class Conv(Layer, op="convolution_overrideable"):
    program = "mesh_conv_nd"

class MaxPool(Layer, op="max_pool2d_with_indices"):
    program = "window_max"

class AvgPool(Layer, op="avg_pool2d"):
    program = "window_mean"

class AdaptivePool(Layer, op="_adaptive_avg_pool2d"):
    program = "window_mean_adaptive"
