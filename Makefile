PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
BIN := $(VENV)/bin
DEMO := --index build/demo-index

.PHONY: demo test lint pins

demo: $(VENV)/.installed
	$(BIN)/smsfaq index examples/faq.csv $(DEMO)
	@printf '%s\n' 'hw 2 deactivte lost atm crd' 'wat tym do u opn n hw do i chng my pin' \
		'do u sell goats' | $(BIN)/smsfaq ask $(DEMO)

test: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pins: $(VENV)/.installed-dev
	$(BIN)/uv pip compile pyproject.toml --group dev --extra opensearch --extra pairs --extra twilio \
		--universal --upgrade --python-version $(shell cat .python-version) \
		--no-header --no-annotate --quiet -o requirements-dev.txt

# Where that Python is not installed, uv finds or fetches it.
$(BIN)/pip: .python-version
	if $(PYTHON) -c '' 2>/dev/null; then $(PYTHON) -m venv --clear $(VENV); else \
		python3 -m venv build/uv && build/uv/bin/pip install --quiet uv && \
		build/uv/bin/uv venv --quiet --clear --seed $(VENV); fi

$(VENV)/.installed: pyproject.toml $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml requirements-dev.txt $(BIN)/pip
	$(BIN)/python -m pip install --quiet --requirement requirements-dev.txt --editable .
	@touch $@ $(VENV)/.installed
