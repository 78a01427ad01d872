PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test schemas pins

demo: $(INSTALLED)
	$(BIN)/wikigate demo
	@echo "To have wikigate on your PATH, first run: . $(BIN)/activate"

test: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest -q -n auto

schemas: $(INSTALLED)
	$(BIN)/python -m wikigate.changes.schemas

pins: $(INSTALLED)
	$(BIN)/uv pip compile pyproject.toml --quiet --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.txt

$(INSTALLED): pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint requirements.txt --editable ".[dev]"
	touch $@
