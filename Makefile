PYTHON ?= python3
BIN := .venv/bin
# Many tests wait for browsers and servers, so even two cores keep this many busy.
WORKERS ?= 4

.PHONY: run play test lint protocol

# Flags go in ARGS, as in: make run ARGS=--lan
run: .venv/.installed
	@$(BIN)/pyramid-race serve $(ARGS)

play: .venv/.installed
	@$(BIN)/pyramid-race play $(ARGS)

test: .venv/.installed-dev node_modules/.installed
	$(BIN)/pytest -n $(WORKERS) --dist worksteal $(ARGS)

lint: .venv/.installed-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint
	npm run --silent typecheck

# Writes the browser client's copy of the protocol from the Python structs.
protocol: .venv/.installed
	$(BIN)/python client/generate_protocol.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed; name it as in: make run PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/.installed

# Only the browser client's tests and checks need Node. Without it those tests skip.
node_modules/.installed: package-lock.json
	@if command -v npm >/dev/null; then npm ci --silent && touch $@; fi
