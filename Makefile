PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: run test lint pins

run: .venv/installed
	exec $(BIN)/python manage.py serve --demo --port $(PORT)

test: lint
	$(BIN)/pytest $(TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# Run after changing the dependencies in pyproject.toml. Needs uv.
pins:
	uv export --quiet --no-hashes --no-annotate --no-header --no-emit-project --no-dev -o requirements.txt
	uv export --quiet --no-hashes --no-annotate --no-header --no-emit-project -o requirements-dev.txt
	rm uv.lock

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("storysite needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
