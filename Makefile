PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test lint export lab docs pictures wheel-test version-test bench

run: $(READY)  ## print the topics of the model-written sample
	@$(BIN)/hsn topics --sample abstracts

test: $(READY)  ## run every notebook's checks and tests/
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 $(OPTIONS)

lint: $(READY)  ## ruff on everything, mypy on the package
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

export: $(READY)  ## write hsn_nb/ from nbs/, then run the notebooks and keep their outputs
	$(BIN)/ruff format .
	$(BIN)/nbdev-export
	OPENBLAS_NUM_THREADS=1 TQDM_DISABLE=1 $(BIN)/nbdev-test --save
	$(BIN)/nbdev-clean

lab: $(READY)  ## open the notebooks
	$(BIN)/jupyter lab nbs/index.ipynb --ServerApp.root_dir=.

# Quarto is taken from PATH, or else from conda-forge, or else from PyPI.
ifeq ($(shell command -v quarto),)
ifneq ($(CONDA),)
WITH_QUARTO := $(CONDA) run -p $(CURDIR)/.venv-quarto
docs: .venv-quarto
else
docs: $(BIN)/quarto
endif
endif

docs: $(READY)  ## render the site into _docs/, and check its links, charts and search
	rm -rf _proc
	$(WITH_QUARTO) env PYTHONPATH=$(CURDIR) QUARTO_PYTHON=$(CURDIR)/$(BIN)/python $(BIN)/nbdev-docs --n-workers 1
	$(BIN)/python tools/check_site.py _docs
	$(BIN)/python -m tools.check_pages _docs

pictures: $(READY)  ## draw the pictures in nbs/images again
	$(BIN)/python -m tools.pictures "$(or $(DATA),$(error Give the benchmark data: make pictures DATA=directory))"

wheel-test: $(READY)  ## run the README and the tutorials against the wheel, outside the checkout
	$(BIN)/python tools/check_wheel.py

version-test: $(READY)  ## run the main job with the lowest declared versions, and on the newest Python
	$(BIN)/python -m tools.check_versions lowest
	$(BIN)/python -m tools.check_versions newest --conda "$(or $(CONDA),$(error The newest Python comes from conda-forge: install micromamba, mamba or conda))"

bench: $(READY) .venv-peers/.ready  ## measure everything on the data sets in DATA
	$(BIN)/python -m benchmarks "$(or $(DATA),$(error Give the data: make bench DATA=directory))" $(PARTS)

$(READY): settings.ini pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(INSTALL) $(BIN)/python --editable ".[lab,dev]"
	touch $@

.venv-quarto:
	$(CONDA) create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge quarto

$(BIN)/quarto: $(READY)
	$(INSTALL) $(BIN)/python quarto-cli

.venv-peers/.ready: benchmarks/peers.txt | $(READY)
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet torch==2.13.0
	$(INSTALL) .venv-peers/bin/python --requirement $<
	touch $@
