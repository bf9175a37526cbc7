import ember


def device_count():
    return len(ember.devices())


def is_available():
    return bool(ember.devices())


def current_device():
    return 0


def synchronize(device=None):
    ember.devices()[0].wait_idle()


def manual_seed(seed):
    ember.random.seed(seed)


manual_seed_all = manual_seed


def _is_in_bad_fork():
    return False


def memory_allocated(device=None):
    return ember.devices()[0].bytes_in_use
