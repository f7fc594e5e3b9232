PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lowest lint package docs data accuracy search bench

demo: $(VENV)/.installed
	$(BIN)/pokeclass train --model tied --features all
	$(BIN)/pokeclass predict 503

test: $(VENV)/.with-test
	$(BIN)/python -m pytest -q

# The tests again, with every dependency at the oldest version that pyproject.toml allows.
lowest:
	$(PYTHON) -m venv $(VENV)/lowest
	$(PYTHON) .ci/lowest.py > $(VENV)/lowest/floors.txt
	$(VENV)/lowest/bin/python -m pip install --quiet --constraint $(VENV)/lowest/floors.txt --editable ".[test]"
	$(VENV)/lowest/bin/python -m pytest -q

lint: $(VENV)/.with-test $(VENV)/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python docs/commands.py | diff docs/commands.md -

package: $(VENV)/.with-lint
	sh .ci/check-package $(BIN)/python

docs: $(VENV)/.with-test
	$(BIN)/python docs/commands.py > docs/commands.md
	$(BIN)/python docs/examples.py

data: $(VENV)/.installed
	$(BIN)/python data/build.py
	$(BIN)/python data/fit.py

accuracy: $(VENV)/.with-test
	$(BIN)/python data/build.py --fan-made $(VENV)/fan-made.csv
	$(BIN)/python -m tests.benchmarks.accuracy $(VENV)/fan-made.csv

search: $(VENV)/.with-test
	$(BIN)/python -m tests.benchmarks.search

bench: $(VENV)/.with-test
	$(BIN)/python -m tests.benchmarks.speed

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@
