# Each target installs what it needs into .venv, at the versions in constraints.txt.

PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-real lint simulate bench compiled

demo: .venv/has-local compiled
	$(BIN)/mcp-run jobs/monthly_report.yaml $(ARGS)

test: .venv/has-test compiled
	$(BIN)/pytest -q -n 4 --ignore tests/real $(ARGS)

test-real: .venv/has-local .venv/has-test .venv/has-test-real compiled
	tests/real/install-programs
	$(BIN)/pytest -q tests/real $(ARGS)

bench: .venv/has-test .venv/has-temporal compiled
	PYTHONPATH=tests $(BIN)/python tests/bench/speed.py $(ARGS)

simulate: .venv/has-test
	$(BIN)/python tests/bench/verdicts.py

lint: .venv/has-local .venv/has-notify .venv/has-pdf .venv/has-temporal .venv/has-xlsx .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# pip compiles what it installs, but not an editable project, which PYTHONDONTWRITEBYTECODE then slows at every start.
compiled: | $(BIN)/pip
	@$(BIN)/python -m compileall -q runner reports servers

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "mcp-run needs Python 3.11 or later: make PYTHON=python3.11 …")'
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing mcp-run[$*] into .venv"
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[$*]'
	@touch $@
