rationale: With an entry point, `import torch` loads the backend, and scripts need no vendor import.
rows:
  - {id: 4.1, order: 35, priority: 2, path: pu1, title: "A `torch.backends` entry point",
    since: "2.5", declaration: true,
    fix: "Declare `name = package:_autoload` in the group `torch.backends`."}
  - {id: 4.2, order: 36, priority: 2, path: pu1, title: "The entry point sets the backend up",
    since: "2.5",
    fix: "Point the entry at a function that registers the backend, or whose module does."}
let:
  entry: first(autoload_entries)
  home: python_module(entry.module) if entry.module else none
  parts: entry.attribute.split(".") or ["_autoload"]
  found: >-
    (home.member(parts[0]).member(parts[1]) if len(parts) > 1 else home.member(parts[0])) if home
    else first(python_definitions(source, last(parts))) if entry.module == none else none
  setups: renames + python_setups + module_registrations
  loaded: first(call for start in present([home, found]) for file in start.loads for call in setups if call.file == file)
  # The group is named, but its entries are computed, or stand in a template of the packaging file.
  unread: >-
    first(text for file in source.containing("torch.backends", "python") if file.name.matches("setup|build")
          for text in file.find("(string_content) @text") if text.text == "torch.backends")
    or first(found for file in source.containing("torch.backends") if file.name.matches(r"^(setup|pyproject)\.")
             for found in file.search(r"^[^#\n]*torch\.backends"))
  declaration_outcome: >-
    earns(2, entry, f"`{entry}` is declared at {entry.node.place}") if entry
    else absent("the group `torch.backends` in setup.py, pyproject.toml, setup.cfg and entry_points.txt")
  without_entry: >-
    absent("the function that a `torch.backends` entry point names") if found == none
    else earns(1, found, f"Defined at {found.node.place}, but no entry point names it")
  loading_registers: loaded or (cpp_rename and not setups)
  function_outcome: >-
    earns(0, found, f"`{found.name}` always raises at {found.node.place}") if found.body == "throws"
    else earns(2, found, f"`{found.name}` is defined at {found.node.place}") if found.body == "real"
    else earns(2, found, f"`{found.name}` at {found.node.place}; loading it registers the backend at {(loaded or cpp_rename).place}")
      if loading_registers
    else earns(1, found, f"`{found.name}` at {found.node.place} is a stub, and loading it registers nothing")
  setup_outcome: >-
    without_entry if entry == none
    else may_earn_more(0, entry, f"`{entry}` at {entry.node.place} is not in the Python source") if found == none and home == none
    else earns(0, entry, f"`{entry}` at {entry.node.place} names no function") if found == none or entry.attribute == none
    else function_outcome
points: >-
  may_earn_more(0, unread, f"The entry points of `torch.backends` at {unread.place} could not be read") if entry == none and unread
  else declaration_outcome if row.declaration else setup_outcome
tests:
  - name: in setup.py, with an empty function in a module that does the work
    sample: bare
    files:
      python/setup.py: 'setup(entry_points={"torch.backends": ["toy = torch_toy.boot:start"]})'
      torch_toy/boot.py: "def start(): pass"
    points: {"*": 2}
  - name: in pyproject.toml, with a function that imports the backend
    sample: bare
    files:
      pyproject.toml: |
        [project.entry-points."torch.backends"]
        toy = "toy_boot:__load"
      toy_boot/__init__.py: |
        def __load():
            import torch_toy
    points: {"*": 2}
  - name: in setup.cfg, with a function that loads nothing
    sample: bare
    files:
      setup.cfg: |
        [options.entry_points]
        torch.backends =
            toy = toy_boot:_autoload
      toy_boot/__init__.py: "def _autoload(): pass"
    points: {4.1: 2, 4.2: 1}
  - name: in a wheel, naming a function that is not there
    sample: bare
    files:
      torch_toy-1.0.dist-info/entry_points.txt: |
        [torch.backends]
        toy = torch_toy:_autoload
    points: {4.1: 2, 4.2: 0}
  - name: another group, the namespace, a comment and a test earn nothing
    sample: bare
    files:
      setup.py: |
        import torch.backends
        # "torch.backends": ["toy = torch_toy:_autoload"]
        setup(entry_points={"console_scripts": ["toy = torch_toy:main"]})
      tests/plugin/setup.py: 'setup(entry_points={"torch.backends": ["fake = fake:_autoload"]})'
      tests/plugin/fake.py: "def _autoload(): start()"
    points: {"*": 0}
  - name: entries that are computed
    sample: bare
    files:
      setup.py: 'setup(entry_points=dict([("torch.backends", entries())]))'
    verified: false
    points: 0
