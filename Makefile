# The first Python on the PATH that is new enough.
PYTHON ?= $(firstword $(foreach name,python3 python3.15 python3.14,$(shell \
	$(name) -c 'import sys; sys.exit(sys.version_info < (3, 14))' 2>/dev/null && echo $(name))))
VENV ?= .venv
# More extras for the tests, each after a comma. Without "train", its test is skipped.
EXTRAS ?=
BIN = $(VENV)/bin

.PHONY: demo test lint setup clean

demo: $(VENV)/installed
	$(BIN)/scrapy crawl news -O articles.jsonl
	@echo "Wrote $$(wc -l < articles.jsonl) articles to articles.jsonl"

test: setup
	$(BIN)/python -m pytest -rfEs

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

setup: $(VENV)/installed-dev

clean:
	rm -rf $(VENV) build dist *.egg-info articles.jsonl

$(VENV)/installed: pyproject.toml
	$(or $(PYTHON),$(error Python 3.14 or later is needed: make PYTHON=/path/to/python)) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/python -m pip install --quiet --editable ".[dask,dev,playwright,redis,s3,splash$(EXTRAS)]"
	touch $@
