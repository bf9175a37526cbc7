#include <torch/csrc/distributed/c10d/Backend.hpp>
#include <lccl_torch.h>
#include "../core/Runtime.h"
namespace lyra {
using namespace c10d;
using Tensors = std::vector<at::Tensor>;
class LYRA_API ProcessGroupLCCL : public Backend {
  lcclComm_t comm_;
  c10::intrusive_ptr<Work> enqueued() { return lccl::workOn(queue()); }
 public:
  ProcessGroupLCCL(c10::intrusive_ptr<Store> s, int r, int n) : Backend(r, n), comm_(lccl::rendezvous(s, r, n)) {}
  c10::intrusive_ptr<Work> allreduce(Tensors& t, const AllreduceOptions& o) override {
    LY_CHECK(lcclAllReduce(t[0].data_ptr(), t[0].numel(), lccl::type(t[0]), lccl::op(o.reduceOp), comm_, queue()));
    return enqueued();
  }
  c10::intrusive_ptr<Work> broadcast(Tensors& t, const BroadcastOptions& o) override {
    LY_CHECK(lcclBcast(t[0].data_ptr(), t[0].nbytes(), o.rootRank, comm_, queue()));
    return enqueued();
  }
  c10::intrusive_ptr<Work> allgather(std::vector<Tensors>& out, Tensors& in, const AllgatherOptions&) override {
    out[0][rank_].copy_(in[0]);
    for (int r = 0; r < size_; ++r) LY_CHECK(lcclBcast(out[0][r].data_ptr(), in[0].nbytes(), r, comm_, queue()));
    return enqueued();
  }
  c10::intrusive_ptr<Work> barrier(const BarrierOptions&) override { LY_CHECK(lcclBarrier(comm_, queue())); return enqueued(); }
  c10::intrusive_ptr<Work> send(Tensors&, int, int) override { throw std::runtime_error("LCCL has no send"); }
  c10::intrusive_ptr<Work> recv(Tensors&, int, int) override { throw std::runtime_error("LCCL has no recv"); }
  c10::intrusive_ptr<Work> alltoall(Tensors&, Tensors&, const AllToAllOptions&) override { C10_THROW_ERROR(NotImplementedError, "alltoall"); }
};
void bindLccl(py::module_& m) {
  m.def("create_lccl", [](c10::intrusive_ptr<Store> s, int r, int n) -> c10::intrusive_ptr<Backend> { return c10::make_intrusive<ProcessGroupLCCL>(s, r, n); });
}
}
