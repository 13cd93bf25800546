PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt
READY := .venv/.installed
READY_FOR_TESTS := .venv/.installed-dev

.PHONY: demo test test-clusters test-writers lint lab bench generated

demo: $(READY)
	$(BIN)/monitor demo

# The tests start the command hundreds of times, so it is compiled first.
test: $(READY_FOR_TESTS)
	$(BIN)/python -m compileall -q monitor
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-clusters: $(READY_FOR_TESTS)
	$(PIP) -e '.[kerberos]'
	$(BIN)/pytest -m clusters

test-writers: $(READY_FOR_TESTS)
	$(BIN)/pytest -m writers

lint: $(READY_FOR_TESTS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lab: $(READY_FOR_TESTS)
	$(BIN)/python -m tests.lab

bench: $(READY_FOR_TESTS)
	$(BIN)/python -m benchmarks $(SUITES)

# The alert rules and dashboards that are kept in alerts/ and dashboards/.
generated: $(READY)
	$(BIN)/monitor bundle .

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(READY): pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) -e .
	touch $@

$(READY_FOR_TESTS): pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) -e '.[dev]'
	touch $@ $(READY)
