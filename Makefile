PYTHON ?= python3
VENV ?= .venv
RUN_VENV ?= .venv-run
BIN := $(VENV)/bin

.PHONY: demo test test-slow accuracy test-install test-run lint docs

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	touch $@

# Two of the examples are wrong on purpose, so their review must exit 1. So must the backend's against PyTorch 2.9,
# which lacks the API that it is built on.
demo: $(VENV)/installed
	$(BIN)/rulecheck --pack spyre examples/kernels/rms_norm
	$(BIN)/rulecheck --pack spyre examples/kernels; test $$? -eq 1
	$(BIN)/rulecheck convert --pack spyre --diff examples/gpu/softmax
	$(BIN)/rulecheck --pack pytorch-ice examples/backend
	$(BIN)/rulecheck --pack pytorch-compat examples/backend
	$(BIN)/rulecheck --pack pytorch-compat examples/backend --pytorch-version 2.9; test $$? -eq 1

test: $(VENV)/installed
	$(BIN)/python -m pytest -q --numprocesses auto --dist worksteal --ignore tests/run -m 'not install and not slow'

# Several hundred reviews of kernels and backends whose right verdict is known.
accuracy: $(VENV)/installed
	$(BIN)/python benchmarks/accuracy.py
	$(BIN)/python benchmarks/backend_accuracy.py

# The tests that take seconds each.
test-slow: $(VENV)/installed
	$(BIN)/python -m pytest -q --numprocesses auto --dist worksteal --ignore tests/run -m slow

# The pre-commit hook and the GitHub Action each install the project from scratch.
test-install: $(VENV)/installed
	$(BIN)/python -m pytest -q --numprocesses 2 --ignore tests/run -m install

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python scripts/typecheck.py
	$(BIN)/python scripts/generate_docs.py --check

docs: $(VENV)/installed
	$(BIN)/python scripts/generate_docs.py

# The probes need PyTorch and Triton, which the tool itself does not. They get an environment of their own.
$(RUN_VENV)/installed: tests/run/requirements.txt
	$(PYTHON) -m venv $(RUN_VENV)
	$(RUN_VENV)/bin/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

test-run: $(VENV)/installed $(RUN_VENV)/installed
	RULECHECK_TEST_PYTHON=$(abspath $(RUN_VENV))/bin/python $(BIN)/python -m pytest -q tests/run
