PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo install test lint docs

demo: install
	$(BIN)/arena tournament --game fika --rounds 500

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist loadgroup --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy arena benchmarks bots/expert bots/mcts bots/random.py
	MYPYPATH=bots/greedy:examples/outbid $(BIN)/mypy bots/greedy examples

# Rewrites docs/reference/commands.md from the commands' help.
docs: .venv/installed
	$(BIN)/python -m tests.manual.commands_page

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("arena needs Python 3.11 or later; try: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

# Compiled now, since a bot that uses the kit imports it at every start and may not be able to cache it.
.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	$(BIN)/python -m compileall -q arena
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[cluster,rl,dev]'
	$(BIN)/python -m compileall -q arena
	touch $@ .venv/installed
