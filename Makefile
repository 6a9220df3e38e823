PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DEMO := --index build/demo-index

.PHONY: demo test lint pins

demo: $(VENV)/.installed
	$(BIN)/smsfaq index examples/faq.csv $(DEMO)
	@printf '%s\n' 'hw 2 deactivte lost atm crd' 'wat tym do u opn n hw do i chng my pin' \
		'do u sell goats' | $(BIN)/smsfaq ask $(DEMO)

test: $(VENV)/.installed-dev
	$(BIN)/pytest

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pins: $(VENV)/.installed-dev
	$(BIN)/uv pip compile pyproject.toml --group dev --extra opensearch --extra pairs --extra twilio \
		--universal --python-version 3.11 --no-header --no-annotate --quiet -o requirements-dev.txt

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt --editable .
	@touch $@ $(VENV)/.installed
