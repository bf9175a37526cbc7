backend: PrivateUse1
class_name: LPUNativeFunctions
cpp_namespace: lyra
use_out_as_primary: true
supported:
  - empty.memory_format
  - abs.out
  - neg.out
  - exp.out
  - log.out
  - sqrt.out
  - sin.out
  - cos.out
  - tanh.out
  - sigmoid.out
  - relu
  - gelu.out
  - silu.out
  - _softmax.out
  - _log_softmax.out
  - mm.out
  - bmm.out
  - addmm.out
  - convolution_overrideable
  - _copy_from
  - _copy_from_and_resize
  - _local_scalar_dense
  - as_strided
  - view
# waiting for lydnn 4.3
#  - sort.values_stable
#  - topk.values
#  - max_pool2d_with_indices.out
