PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint docs

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev]'
	touch $@

# Two of the examples are wrong on purpose, so their review must exit 1.
demo: $(VENV)/installed
	$(BIN)/rulecheck --pack spyre examples/kernels/rms_norm
	$(BIN)/rulecheck --pack spyre examples/kernels; test $$? -eq 1
	$(BIN)/rulecheck --pack pytorch-ice examples/backend

test: $(VENV)/installed
	$(BIN)/python -m pytest -q

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python scripts/typecheck.py
	$(BIN)/python scripts/generate_docs.py --check

docs: $(VENV)/installed
	$(BIN)/python scripts/generate_docs.py
