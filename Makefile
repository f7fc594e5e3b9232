PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Packages are installed uncompiled, which pays only if what is then used stays compiled.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lowest lint package oracle docs data accuracy search bench

demo: $(VENV)/.installed
	$(BIN)/pokeclass train --model tied --features all
	$(BIN)/pokeclass predict 503

test: $(VENV)/.with-test
	$(BIN)/python -m pytest -q -n auto

# The tests that lean on the libraries, with each at the oldest version that pyproject.toml allows.
LEANING := tests/core tests/table tests/game/test_reading.py tests/game/test_formats.py tests/game/test_layouts.py \
	tests/api/test_frames.py tests/cli/test_process.py tests/display/test_tables.py \
	tests/learn/test_plot.py::test_pictures tests/cli/test_commands.py::test_names_stay_text

lowest: $(VENV)/lowest/.installed
	$(VENV)/lowest/bin/python -m pytest -q -n auto $(LEANING)

lint: $(VENV)/.with-test $(VENV)/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python docs/commands.py | diff docs/commands.md -

package: $(VENV)/.with-lint
	sh .ci/check-package $(BIN)/python

oracle: $(VENV)/.with-test
	$(BIN)/python -m tests.oracle.compare

docs: $(VENV)/.with-test
	$(BIN)/python docs/commands.py > docs/commands.md
	$(BIN)/python docs/examples.py

data: $(VENV)/.installed
	$(BIN)/python data/build.py
	$(BIN)/python data/fit.py

ifdef TABLES
# TABLES names a folder of ARFF or CSV files. OPTIONS="--cv 3" leaves their test rows unseen.
accuracy: $(VENV)/.with-accuracy
	$(BIN)/python -m tests.benchmarks.tables $(TABLES) $(OPTIONS)
else
# GAMES names the folders of any fan games to score too.
accuracy: $(VENV)/.with-accuracy
	$(BIN)/python data/build.py --fan-made $(VENV)/fan-made.csv
	$(BIN)/python -m tests.benchmarks.accuracy $(VENV)/fan-made.csv
	$(BIN)/python -m tests.benchmarks.reviews $(GAMES)
endif

search: $(VENV)/.with-test
	$(BIN)/python -m tests.benchmarks.search $(PARTS)

# PARTS names those to run alone, as in PARTS="homework wide".
bench: $(VENV)/.with-test
	$(BIN)/python -m tests.benchmarks.speed $(PARTS) $(OPTIONS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/lowest/.installed: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(PYTHON) .ci/lowest.py > $(@D)/floors.txt
	$(@D)/bin/python -m pip install --quiet --no-compile --constraint $(@D)/floors.txt --editable ".[test]"
	@touch $@

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[$*]"
	@touch $@
