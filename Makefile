PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
READY := $(VENV)/.ready

.PHONY: run serve test lint

run: $(READY)
	$(VENV)/bin/python -m experiments.mnist_corrgan

serve: $(READY)
	$(VENV)/bin/cddgen fit examples/made_up_train.csv --items items --label label --out runs/example --overwrite
	$(VENV)/bin/cddgen serve runs/example

test: $(READY)
	$(VENV)/bin/python -m pytest --numprocesses 2 --dist loadfile

lint: $(READY)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --requirement requirements.txt
	$(VENV)/bin/python -m pip install --quiet --no-deps --editable .
	touch $@
