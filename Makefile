PYTHON ?= python3
PINS ?= constraints.txt
BIN := .venv/bin

.PHONY: install demo test test-home-assistant lint

install: .venv/.installed

.venv/.installed: setup.cfg constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint $(PINS) --editable ".[onnx,serve,audio,home-assistant,languages,dev]"
	touch $@

demo: install
	$(BIN)/embrace-bert demo

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

.venv-home-assistant/.installed: tests/home_assistant/install tests/home_assistant/requirements.txt
	tests/home_assistant/install .venv-home-assistant
	touch $@

test-home-assistant: install .venv-home-assistant/.installed
	$(BIN)/pytest tests/home_assistant/end_to_end.py
