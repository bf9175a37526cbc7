import lumensdk as sdk
import torch
from torch._C._distributed_c10d import _create_work_from_future
from torch.distributed import ProcessGroup
from .table import raw

def _done(value):
    f = torch.futures.Future()
    f.set_result(value)
    return _create_work_from_future(f)

class Ring(ProcessGroup):
    def __init__(self, store, rank, size, timeout):
        super().__init__(rank, size)
        self.link = sdk.Fibre(store, rank, size)

    def allreduce(self, tensors, opts):
        for t in tensors:
            self.link.reduce_all(raw(t), str(opts.reduceOp))
        return _done(tensors)

    def broadcast(self, tensors, opts):
        for t in tensors:
            self.link.fan_out(raw(t), opts.rootRank)
        return _done(tensors)

    def allgather(self, outputs, inputs, opts):
        self.link.collect([raw(t) for t in outputs[0]], raw(inputs[0]))
        return _done(outputs)

    def barrier(self, opts):
        self.link.rendezvous()
        return _done([])

    def _missing(self, *args):
        raise RuntimeError("lring: only allreduce, broadcast and allgather")

    reduce_scatter = alltoall = send = recv = _missing
