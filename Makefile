# Each target installs what it needs into .venv, at the versions in constraints.txt.

PYTHON ?= python3
VENV = .venv
BIN := $(VENV)/bin

.PHONY: demo test test-real lint docs simulate compare compare-real bench compiled

demo: $(VENV)/has-local compiled
	$(BIN)/mcp-run jobs/monthly_report.yaml $(ARGS)

test: $(VENV)/has-test compiled
	$(BIN)/pytest -q -n 4 --in-memory --ignore tests/real $(ARGS)

test-real: $(VENV)/has-local $(VENV)/has-test $(VENV)/has-test-real compiled
	tests/real/install-programs
	$(BIN)/pytest -q tests/real $(ARGS)

compare: $(VENV)/has-test compiled
	$(BIN)/python benchmarks/comparison/compare.py $(ARGS)

compare-real: $(VENV)/has-local compiled
	$(BIN)/python benchmarks/real_model/compare.py $(ARGS)

bench: $(VENV)/has-test $(VENV)/has-temporal compiled
	PYTHONPATH=tests $(BIN)/python benchmarks/speed.py $(ARGS)

simulate: $(VENV)/has-test
	$(BIN)/python benchmarks/verdict_simulation.py
	$(BIN)/python benchmarks/tuning_simulation.py

docs: $(VENV)/has-test
	$(BIN)/python docs/tables.py

lint: $(VENV)/has-local $(VENV)/has-notify $(VENV)/has-pdf $(VENV)/has-temporal $(VENV)/has-xlsx $(VENV)/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --platform linux
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

# pip compiles what it installs, but not an editable project, which PYTHONDONTWRITEBYTECODE then slows at every start.
compiled: | $(BIN)/pip
	@$(BIN)/python -m compileall -q runner reports servers

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "mcp-run needs Python 3.11 or later: make PYTHON=python3.11 …")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing mcp-run[$*] into $(VENV)"
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[$*]'
	@touch $@
