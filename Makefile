PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DISCAS := $(BIN)/discas
GUM = $(DISCAS_CORPORA)/gum
ANNODIS = $(DISCAS_CORPORA)/disrpt/fra.sdrt.annodis

.PHONY: demo dev test lint docs models scores bench corpora

# The bundled pipelines on the example texts. Once installed, it needs no network.
demo: $(VENV)/base.installed
	$(DISCAS) run fast-en examples/bridge.txt
	$(DISCAS) run fast-fr examples/musee.txt
	$(DISCAS) run paper-edu-fr examples/musee.conllu
	$(DISCAS) run paper-edu-en examples/bridge.conllu
	$(DISCAS) run paper-clac examples/bridge.conllu
	$(DISCAS) run classic-fr examples/musee.conllu
	$(DISCAS) run classic-en examples/bridge.conllu
	$(DISCAS) run fast-en examples/bridge.txt -o out/demo --to html --to json --to xmi
	@echo "Open out/demo/index.html in a browser. The command is $(DISCAS)."

# The development environment, with every extra.
dev: $(VENV)/dev.installed

# One thread a process, or the training tests fight over the cores.
test: dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadfile

lint: dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The manual as a site. A broken link fails it.
docs: dev
	$(BIN)/mkdocs build

# $(call rebuild,PIPELINE,CORPUS,STAGE=MODEL ...) trains a pipeline and puts its models in models/.
# One thread, since sums depend on their order.
define rebuild
	rm -rf build/models/$(1)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(DISCAS) train $(1) "$(2)" -o build/models/$(1)
	$(foreach pair,$(3),cp build/models/$(1)/$(subst =,/* models/,$(pair))/ &&) true
endef

# The scikit-learn models. The cards in models/ say how the neural ones are trained.
models: corpora $(VENV)/base.installed
	$(call rebuild,paper-edu-fr,$(ANNODIS),boundary=boundary-maxent-fr)
	$(call rebuild,paper-edu-en,$(GUM),boundary=boundary-maxent-en)
	$(call rebuild,paper-clac,$(GUM),connective=connective-clac arguments=arguments-clac \
		sense=sense-commonest)
	$(call rebuild,classic-fr,$(ANNODIS),boundary=boundary-classic-fr)
	$(call rebuild,classic-en,$(GUM),boundary=boundary-classic-en \
		connective=connective-classic-en arguments=arguments-classic-en \
		nonexplicit=nonexplicit-classic-en sense=sense-classic-en)

# Writes docs/scores.md.
scores: corpora dev
	$(BIN)/python benchmarks/scores.py

bench: corpora dev
	$(BIN)/python benchmarks/run.py
	$(BIN)/python benchmarks/tiers.py

corpora:
	@test -d "$(GUM)" -a -d "$(ANNODIS)" || \
		{ echo "Set DISCAS_CORPORA to the folder that holds gum/ and disrpt/." >&2; exit 2; }

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/base.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e .
	touch $@

$(VENV)/dev.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	touch $@ $(VENV)/base.installed
