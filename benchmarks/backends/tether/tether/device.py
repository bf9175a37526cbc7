from .client import session


class TetherModule:
    def device_count(self):
        return session().ask("device_count")

    def is_available(self):
        return self.device_count() > 0

    def synchronize(self, device=None):
        session().ask("synchronize")

    def empty_cache(self):
        session().ask("empty_cache")

    def memory_summary(self):
        return session().ask("memory_summary")

    def manual_seed(self, seed):
        session().ask("manual_seed", seed)

    def get_rng_state(self, device=None):
        return session().ask("get_rng_state")

    def set_rng_state(self, state, device=None):
        session().ask("set_rng_state", state)

    def current_stream(self, device=None):
        raise NotImplementedError("the worker has one queue")
