import os, threading
import rackwire

class Driver(threading.local):
    index = 0
    session = None

    def connect(self):
        if Driver.session is None:
            Driver.session = rackwire.open(os.environ["FARSIDE_SOCKET"])
            Driver.graph = Driver.session.new_graph()
        return Driver.session

    def slots(self): return len(self.connect().inventory())
    def which(self): return self.index
    def choose(self, i):
        old, self.index = self.index, i
        return old
    def leased(self, i): return self.connect().holds(i)
    def reserve(self, n): return self.connect().alloc(self.index, n)
    def release(self, h): self.connect().free(h)
    def regrow(self, h, n): self.connect().realloc(h, n)
    def duplicate(self, dst, src, n): self.connect().copy(dst, src, n)
    def flush(self): self.connect().compile(self.graph.cut()).run().wait()

    def pinned_pool(self):
        raise RuntimeError("pinned memory means nothing across a network")

    def new_event(self):
        raise NotImplementedError("events")

    def between(self, a, b):
        raise NotImplementedError("event timing")

DRIVER = Driver()
