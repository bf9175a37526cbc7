import lumensdk as sdk

class Lumen:
    """Becomes torch.lumen."""
    def is_available(self): return self.device_count() > 0
    def device_count(self): return len(sdk.enumerate_tiles())
    def current_device(self): return sdk.selected_tile()
    def synchronize(self, device=None): sdk.tile(device).flush()
    def memory_allocated(self, device=None): return sdk.tile(device).sram().used
    def memory_summary(self, device=None):
        s = sdk.tile(device).sram()
        return "\n".join(f"bank {b.id}: {b.used}/{b.size} bytes" for b in s.banks)
    def manual_seed(self, seed):
        self._seed = seed
        sdk.tile().noise.reseed(seed)
    manual_seed_all = manual_seed
    def initial_seed(self): return sdk.tile().noise.seed
    def get_rng_state(self, device=None): return sdk.tile(device).noise.dump()
    def set_rng_state(self, state, device=None): sdk.tile(device).noise.restore(state)
    def _is_in_bad_fork(self): return False
    def empty_cache(self):
        pass
    def current_stream(self, device=None):
        raise NotImplementedError("a tile runs in order")
