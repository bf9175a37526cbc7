rationale: Overlapping and timing work from Python takes stream and event classes whose methods reach the device.
rows:
  - {id: 6.2, order: 49, priority: 2, path: both, title: "`torch.<name>.Stream`",
    names: [Stream],
    fix: "Offer a `Stream` class in the device module."}
  - {id: 6.3, order: 50, priority: 2, path: both, title: "`current_stream()` and `set_stream()`",
    names: [current_stream, set_stream],
    fix: "Define both in the device module."}
  - {id: 6.4, order: 51, priority: 2, path: both, title: "`Stream.synchronize()`",
    owner: Stream, methods: [synchronize], guard: [synchronizeStream],
    fix: "Block until the stream's work is done."}
  - {id: 6.5, order: 52, priority: 2, path: both, title: "Creating and recording events",
    owner: Event, methods: [record], guard: [record],
    fix: "Offer an `Event` class with `record()`."}
  - {id: 6.7, order: 54, priority: 3, path: both, title: "`Stream.wait_stream()`",
    owner: Stream, methods: [wait_stream], guard: [block],
    fix: "Record an event on the other stream, and wait for it."}
  - {id: 6.8, order: 55, priority: 3, path: both, title: "`Event.wait()` and `Event.synchronize()`",
    owner: Event, methods: [wait, synchronize], guard: [block, synchronizeEvent],
    fix: "Let a stream, and the host, wait for an event."}
  - {id: 6.9, order: 56, priority: 3, path: both, title: "`Event.elapsed_time()`",
    owner: Event, methods: [elapsed_time], guard: [elapsedTime],
    fix: "Return the milliseconds between two events."}
points: >-
  module_row(row.names) if row.names
  else all_parts(row.methods, [method_outcome(row.owner, row.methods[n], row.guard[n]) for n in range(len(row.methods))],
                 f"{listed(row.methods)} in the module's `{row.owner}`, and {listed(row.guard)} in the device guard")
tests:
  - name: methods in Python, and methods of a compiled base
    sample: with_module
    files:
      torch_toy/toy.py: |
        from . import _C
        class Stream(_C.StreamBase):
            def wait_stream(self, other):
                self.wait_event(other.record_event())
        class Event(_C.EventBase):
            def record(self, stream):
                super().record(stream)
        def current_stream():
            return Stream(_C.current())
        def set_stream(stream):
            _C.select(stream)
      csrc/bind.cpp: |
        static PyMethodDef methods[] = {
          {"synchronize", drain, METH_NOARGS}, {"wait", wait, METH_O}, {"elapsed_time", elapsed, METH_O}};
    points: {"*": 2}
  - name: the generic classes work through the guard
    sample: bare
    files:
      csrc/guard.h: |
        struct ToyGuard : c10::impl::DeviceGuardImplInterface {
          void synchronizeStream(const Stream& s) const override { toyDrain(s.id()); }
          void record(void** e, const Stream& s, DeviceIndex i, EventFlag f) const override {}
        };
        C10_REGISTER_GUARD_IMPL(PrivateUse1, ToyGuard);
    points: {6.4: 2, 6.5: 1, "*": 0}
  - name: classes that do nothing are stubs
    sample: with_module
    files:
      torch_toy/toy.py: |
        class Stream:
            def synchronize(self):
                pass
        def current_stream():
            return Stream()
    points: {6.2: 1, 6.3: 1, 6.4: 1, "*": 0}
  - name: the names in the module, another class, a comment and a test earn nothing
    sample: with_module
    files:
      torch_toy/toy.py: |
        # Stream, current_stream and set_stream are planned.
        def synchronize():
            driver.drain()
        class Timer:
            def record(self): driver.mark()
            def wait(self): driver.wait()
            def wait_stream(self): driver.wait()
            def elapsed_time(self): return driver.elapsed()
      tests/toy.py: "class Stream: pass"
    points: {"*": 0}
  - name: on a borrowed key, the package is named after the backend
    sample: on_in_tree_key
    files:
      plugin/torch_toy/__init__.py: ""
      plugin/torch_toy/toy.py: |
        class Stream:
            def synchronize(self):
                driver.drain(self.handle)
    points: {6.2: 2, 6.4: 2, "*": 0}
  - name: a guard that forwards to Python
    sample: bare
    files:
      csrc/guard.h: |
        struct ToyGuard : c10::impl::DeviceGuardImplInterface {
          void synchronizeStream(const Stream& s) const override { api().attr("wait_for")(s.id()); }
          void record(void** e, const Stream& s, DeviceIndex i, EventFlag f) const override { api().attr("mark")(i); }
        };
        C10_REGISTER_GUARD_IMPL(PrivateUse1, ToyGuard);
      torch_toy/api.py: |
        def wait_for(stream): driver.drain(stream)
        def mark(index): pass
    points: {6.4: 2, 6.5: 1, "*": 0}
  - name: a class of the extension, which is the module
    sample: with_module
    files:
      torch_toy/toy.py: from ._C import *
      csrc/bind.cpp: 'void bind(Module m) { nb::class_<Queue>(m, "Stream").def("synchronize", &Queue::drain); }'
    points: {6.2: 2, 6.4: 2, "*": 0}
