- func: empty.memory_format(SymInt[] size, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None, MemoryFormat? memory_format=None) -> Tensor
  dispatch:
    XPU: empty_basalt
- func: _local_scalar_dense(Tensor self) -> Scalar
  dispatch:
    XPU: item_basalt
- func: mm.out(Tensor self, Tensor mat2, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch:
    XPU: mm_out_basalt
- func: bmm.out(Tensor self, Tensor mat2, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch:
    XPU: bmm_out_basalt
- func: addmm.out(Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch:
    XPU: addmm_out_basalt
- func: _softmax.out(Tensor self, int dim, bool half_to_float, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch:
    XPU: softmax_out_basalt
- func: _log_softmax.out(Tensor self, int dim, bool half_to_float, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch:
    XPU: log_softmax_out_basalt
- func: relu(Tensor self) -> Tensor
  dispatch:
    XPU: relu_basalt
- func: abs.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  dispatch: {XPU: abs_out}
- func: neg.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: TensorIteratorBase
  dispatch: &neg {XPU: neg_out}
- {func: "exp.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: exp_out}}
- {func: "log.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: log_out}}
- {func: "sqrt.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: sqrt_out}}
- {func: "sin.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: sin_out}}
- {func: "cos.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: cos_out}}
- {func: "tanh.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: tanh_out}}
- {func: "sigmoid.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: sigmoid_out}}
- {func: "silu.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: silu_out}}
- {func: "gelu.out(Tensor self, *, str approximate='none', Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: gelu_out_basalt}}
- {func: "eq.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: eq_Tensor_out}}
- {func: "ne.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: ne_Tensor_out}}
- {func: "lt.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: lt_Tensor_out}}
- {func: "le.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: le_Tensor_out}}
- {func: "gt.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: gt_Tensor_out}}
- {func: "ge.Tensor_out(Tensor self, Tensor other, *, Tensor(a!) out) -> Tensor(a!)", structured: True, structured_inherits: TensorIteratorBase, dispatch: {XPU: ge_Tensor_out}}
- func: mse_loss.out(Tensor self, Tensor target, int reduction=Mean, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  structured_inherits: TensorIteratorBase
  dispatch:
    CPU, CUDA: mse_loss_out
- func: embedding_bag(Tensor weight, Tensor indices, Tensor offsets) -> (Tensor, Tensor, Tensor, Tensor)
  dispatch:
    CUDA: _embedding_bag_cuda
