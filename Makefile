# Needs only Python 3.11 or later and make. Pass Snakemake's arguments in ARGS:
#   make reproduce ARGS="--configfile config/smoke.yaml"
PYTHON ?= python3
CORES ?= all
VENV ?= .venv
BIN := $(VENV)/bin
# A file's tests stay on one worker, since they share costly fixtures. `ARGS=-n0` runs them in turn.
PARALLEL := --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

.PHONY: reproduce optima literature proofs lab test lint test-wheel test-windows test-cluster benchmark \
	test-proofs docs test-docs format schema requirements

reproduce: $(VENV)/.run
	$(BIN)/snakemake --cores $(CORES) $(ARGS)

optima: $(VENV)/.run
	$(BIN)/snakemake --cores $(CORES) --configfile config/optima.yaml $(ARGS)
	$(BIN)/python benchmarks/optima.py

# The variable keeps a python3 kernel of the user's own from winning over this environment's.
lab: $(VENV)/.lab
	JUPYTER_PREFER_ENV_PATH=1 $(BIN)/jupyter-lab notebooks $(ARGS)

literature: $(VENV)/.run
	$(BIN)/snakemake --cores $(CORES) --configfile config/literature.yaml $(ARGS)
	$(BIN)/python benchmarks/literature.py

proofs: $(VENV)/.run
	$(BIN)/snakemake --cores $(CORES) --configfile config/proofs.yaml $(ARGS)
	$(BIN)/python benchmarks/proofs.py

# A few tests are skipped without Debian's chromium-driver, texlive-latex-recommended, coinor-cbc
# and glpk-utils.
test: lint
	$(BIN)/pytest $(PARALLEL) $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

# Any warning, such as a broken link, fails the build. Open build/manual/index.html afterwards.
docs: $(VENV)/.docs
	rm -rf build/manual
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs/site \
		--doctree-dir build/doctrees . build/manual

test-docs: docs $(VENV)/.dev
	$(BIN)/pytest -m manual tests/manual $(ARGS)

test-proofs: $(VENV)/.dev
	$(BIN)/pytest -m adversary tests/proofs $(ARGS)

test-wheel: $(VENV)/.dev
	$(BIN)/pytest -m wheel tests/workflow/test_wheel.py $(ARGS)

# Needs Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32.
test-windows: $(VENV)/.dev
	PATH="$(abspath $(BIN)):$$PATH" tests/windows/python tests/windows/run.py $(ARGS)

# Needs root, and Debian's slurm-wlm, munge and iproute2.
test-cluster: $(VENV)/.dev
	tests/cluster/with-slurm $(BIN)/pytest -m cluster tests/cluster $(ARGS)

benchmark: $(VENV)/.benchmark
	$(BIN)/python benchmarks/search.py
	$(BIN)/python benchmarks/startup.py
	$(BIN)/python benchmarks/teams.py
	$(BIN)/python benchmarks/default.py
	$(BIN)/python benchmarks/large_maps.py
	$(BIN)/python benchmarks/baselines.py
	$(BIN)/python benchmarks/heuristics.py
	$(BIN)/python benchmarks/workbench.py
	$(BIN)/python benchmarks/games.py
	$(BIN)/python benchmarks/pathology.py

format: $(VENV)/.dev
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow

schema:
	$(BIN)/python -c "from copwin.study import schema; print(schema(), end='')" \
		> workflow/schemas/config.schema.json

# Run it after changing the dependencies in pyproject.toml.
requirements:
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.txt

$(BIN)/pip:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and \
		'copwin needs Python 3.11 or later; name one with make PYTHON=...')"
	$(PYTHON) -m venv $(VENV)

# requirements.txt pins every version. Each target installs only the extras that it needs.
$(VENV)/.run: EXTRAS = cluster,maps
$(VENV)/.dev: EXTRAS = cluster,dev
$(VENV)/.lab: EXTRAS = lab
$(VENV)/.docs: EXTRAS = docs,maps
$(VENV)/.benchmark: EXTRAS = benchmark
$(VENV)/.run $(VENV)/.dev $(VENV)/.lab $(VENV)/.docs $(VENV)/.benchmark: \
		pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint requirements.txt --editable ".[$(EXTRAS)]"
	touch $@
