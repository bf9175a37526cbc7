#include <bccl/torch.h>
#include <torch/csrc/distributed/c10d/Backend.hpp>
#include <torch/extension.h>
namespace basalt {
using namespace c10d;
using Ts = std::vector<at::Tensor>;
using W = c10::intrusive_ptr<Work>;
class TORCH_API Bccl : public Backend {
  bccl::Comm comm_;
  template <class F> W go(OpType t, F f) { return c10::make_intrusive<bccl::AsyncWork>(rank_, t, f()); }
 public:
  Bccl(c10::intrusive_ptr<Store> s, int rank, int size) : Backend(rank, size), comm_(s, rank, size) {}
  W allreduce(Ts& t, const AllreduceOptions& o) override { return go(OpType::ALLREDUCE, [&] { return comm_.allReduce(t[0], o.reduceOp); }); }
  W broadcast(Ts& t, const BroadcastOptions& o) override { return go(OpType::BROADCAST, [&] { return comm_.bcast(t[0], o.rootRank); }); }
  W allgather(std::vector<Ts>& o, Ts& i, const AllgatherOptions&) override { return go(OpType::ALLGATHER, [&] { return comm_.gatherAll(o[0], i[0]); }); }
  W reduce_scatter(Ts& o, std::vector<Ts>& i, const ReduceScatterOptions& p) override { return go(OpType::REDUCE_SCATTER, [&] { return comm_.reduceScatter(o[0], i[0], p.reduceOp); }); }
  W send(Ts& t, int to, int) override { return go(OpType::SEND, [&] { return comm_.send(t[0], to); }); }
  W recv(Ts& t, int from, int) override { return go(OpType::RECV, [&] { return comm_.recv(t[0], from); }); }
  W barrier(const BarrierOptions&) override { Ts t{at::empty({1}, at::kXPU)}; return allreduce(t, {}); }
  W alltoall(Ts&, Ts&, const AllToAllOptions&) override { C10_THROW_ERROR(NotImplementedError, "bccl alltoall"); }
};
void bindComm(py::module& m) {
  m.def("make_bccl", [](c10::intrusive_ptr<Store> s, int r, int n, py::object) -> c10::intrusive_ptr<Backend> { return c10::make_intrusive<Bccl>(s, r, n); });
}
}
