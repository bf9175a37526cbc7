import functools
import itertools
import torch.multiprocessing as mp
from .worker import serve


class Session:
    def __init__(self):
        ctx = mp.get_context("spawn")
        self.pipe, child = ctx.Pipe()
        ctx.Process(target=serve, args=(child,), daemon=True).start()
        self.ids, self.batch = itertools.count(), []

    def submit(self, name, args, kwargs, outs):
        self.batch.append((name, args, kwargs, outs))

    def ask(self, what, *args):
        self.pipe.send((self.batch, what, args))
        self.batch = []
        return self.pipe.recv()


session = functools.cache(Session)
