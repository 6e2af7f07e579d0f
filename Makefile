# Each target makes the virtual environment that it needs. PYTHON picks the interpreter.
PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BASE := .venv/$(BIN)/python
DEV := .venv-dev/$(BIN)

.PHONY: demo test check benchmark model

demo: .venv/installed
	@$(BASE) -m samesense score src/samesense/examples/pairs.csv

test: .venv-dev/installed
	$(DEV)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile --durations 10

check: .venv-dev/installed
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports

benchmark: .venv-dev/installed
	$(DEV)/python -m pip install --quiet --requirement benchmarks/requirements.txt
	$(DEV)/python benchmarks/models.py --plot docs/accuracy-and-speed.png

# The default model learns from Samsung's aligner and includes the fast model and the judge, so
# those come first.
model: .venv-dev/installed
	$(DEV)/python -m samesense reproduce samsung
	$(DEV)/python -m recipes.static src/samesense/models/static/fast
	$(DEV)/python -m recipes.inference src/samesense/models/inference/judge
	$(DEV)/python -m recipes.neural src/samesense/models/neural/default
	$(DEV)/python -m recipes.verdict --edits --plain src/samesense/models/static/fast \
		src/samesense/models/neural/default
	$(DEV)/python -m recipes.accurate src/samesense/models/accurate/head
	$(DEV)/python -m recipes.multilingual src/samesense/models/multilingual/fitted
	$(DEV)/python -m recipes.oneway default accurate

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BASE) -m pip install --quiet --editable .
	@$(BASE) -c "open('$@', 'w').close()"

.venv-dev/installed: pyproject.toml
	$(PYTHON) -m venv .venv-dev
	$(DEV)/python -m pip install --quiet --editable ".[dev]"
	@$(DEV)/python -c "open('$@', 'w').close()"
