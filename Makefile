PYTHON ?= python3
BIN := .venv/bin
PEERS := .venv-bench/bin

.PHONY: run test lint lab full refresh bench clean
.DELETE_ON_ERROR:

run: .venv/installed  ## execute every notebook into build/
	$(BIN)/rulemine run $(ARGS)

test: .venv/installed
	$(BIN)/pytest $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: .venv/installed
	$(BIN)/jupyter lab notebooks/index.ipynb

full: .venv/installed  ## measure chapter 4 over its whole ranges; resumes where it stopped
	$(BIN)/rulemine run chapter-4 --profile full --out build/full $(ARGS)

refresh: .venv/installed  ## store fresh, clean outputs in the notebooks themselves
	$(BIN)/rulemine run --refresh $(ARGS)

bench: .venv-bench/installed  ## time rulemine against its peers; needs the FIMI sets in RULEMINE_DATA
	$(PEERS)/python benchmarks/mining.py $(ARGS)
	$(PEERS)/python benchmarks/scaling.py
	$(PEERS)/python benchmarks/reading.py
	$(PEERS)/python benchmarks/rule_verbs.py
	$(PEERS)/python benchmarks/calls.py

clean:
	rm -rf build

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@

.venv-bench/installed: pyproject.toml benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-bench
	$(PEERS)/pip install --quiet --editable . --requirement benchmarks/requirements.txt
	$(PEERS)/pip install --quiet --no-deps mlxtend==0.25.0
	touch $@
