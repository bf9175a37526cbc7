from . import _C

def device_count(): return _C.count()
def is_available(): return _C.count() != 0
def current_device(): return _C.device()
def set_device(i): _C.use(i)
def synchronize(device=None): _C.sync(current_device() if device is None else device)
def current_stream(): return Stream(stream_id=_C.get_stream())
def set_stream(stream): _C.put_stream(stream.id)

class Stream:
    def __init__(self, priority=0, stream_id=None):
        self.id = _C.pooled(current_device(), priority < 0) if stream_id is None else stream_id
    def synchronize(self): _C.stream_sync(self.id)
    def wait_stream(self, other):
        e = Event()
        e.record(other)
        e.wait(self)

class Event:
    def __init__(self, enable_timing=False): self.handle = _C.event_new(enable_timing)
    def record(self, stream=None): _C.event_record(self.handle, (stream or current_stream()).id)
    def wait(self, stream=None): _C.event_block(self.handle, (stream or current_stream()).id)
    def synchronize(self): _C.event_sync(self.handle)
    def elapsed_time(self, end): return _C.event_ms(self.handle, end.handle)
