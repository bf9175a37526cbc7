import dataclasses
import operator
import torch
from torch.utils._pytree import tree_leaves, tree_map_only


@dataclasses.dataclass
class Ref:
    id: int


def serve(pipe):
    heap = {}
    while True:
        batch, what, params = pipe.recv()
        for name, args, kwargs, outs in batch:
            args, kwargs = tree_map_only(Ref, lambda r: heap[r.id], (args, kwargs))
            with torch.device("cuda"):
                heap.update(zip(outs, tree_leaves(operator.attrgetter(name)(torch.ops)(*args, **kwargs))))
        pipe.send(heap[params[0]].cpu() if what == "fetch" else getattr(torch.cuda, what)(*params))
