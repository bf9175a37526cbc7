rationale: Repeatable runs and checkpoints need the generator to be seeded, saved and restored.
rows:
  - {id: 7.3, order: 59, priority: 2, path: both, title: "`torch.<name>.manual_seed()`",
    names: [manual_seed], partly: manual_seed_all,
    fix: "Define `manual_seed()`, and seed the device's default generator."}
  - {id: 7.6, order: 62, priority: 2, path: both, title: "`get_rng_state()` and `set_rng_state()`",
    names: [get_rng_state, set_rng_state],
    fix: "Define both in the device module."}
  - {id: 7.7, order: 63, priority: 3, path: both, title: "`torch.<name>.initial_seed()`",
    names: [initial_seed],
    fix: "Return the seed of the device's default generator."}
let:
  outcome: module_row(row.names)
  other: module_outcome(row.partly) if row.partly and outcome.points == 0 else none
points: earns(1, other.at, f"{other.evidence}; no `{first(row.names)}`") if other.points == 2 else outcome
tests:
  - name: real functions, re-exported by a star import
    sample: with_module
    files:
      torch_toy/toy.py: from .api import *
      torch_toy/api.py: |
        def manual_seed(*args):
            return driver.manual_seed(*args)
        def get_rng_state(*args):
            return driver.get_rng_state(*args)
        def set_rng_state(*args):
            return driver.set_rng_state(*args)
        def initial_seed(*args):
            return driver.initial_seed(*args)
    points: {"*": 2}
  - name: the names in a comment, another class, a doc and a test earn nothing
    sample: with_module
    files:
      torch_toy/toy.py: |
        # To do: manual_seed, get_rng_state, set_rng_state, initial_seed
        class Other:
            def manual_seed(*args):
                return driver.manual_seed(*args)
            def get_rng_state(*args):
                return driver.get_rng_state(*args)
            def set_rng_state(*args):
                return driver.set_rng_state(*args)
            def initial_seed(*args):
                return driver.initial_seed(*args)
      docs/api.md: manual_seed, get_rng_state, set_rng_state, initial_seed
      tests/toy.py: "def manual_seed(): return driver.run()"
    points: {"*": 0}
  - name: half of a pair, and seeding of all devices only
    sample: with_module
    files:
      torch_toy/toy.py: |
        def manual_seed_all(seed):
            driver.seed(seed)
        def get_rng_state():
            return driver.state()
    points: {7.7: 0, "*": 1}
