# Each target sets up .venv by itself; only Python 3.11 or later and make are needed.
PYTHON ?= python3
BIN := .venv/bin
OLDEST ?= .venv-oldest

.PHONY: install demo test test-oldest lint

install: .venv/installed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/accelerate launch recipes/wechsel_pl.py --demo --overwrite

test: install
	$(BIN)/pytest

# The suite again, in an environment that has every lower bound of pyproject.toml as its exact version.
test-oldest: $(OLDEST)/installed
	$(OLDEST)/bin/pytest

$(OLDEST)/installed: pyproject.toml
	$(PYTHON) -m venv $(OLDEST)
	grep -oE '"[^" ]+>=[0-9.]+"' pyproject.toml | sed -E 's/"//g; s/\[.*\]//; s/>=/==/' > $(OLDEST)/bounds.txt
	$(OLDEST)/bin/python -m pip install --quiet --constraint $(OLDEST)/bounds.txt --editable ".[dev]"
	touch $@

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

include benchmarks/results.mk
