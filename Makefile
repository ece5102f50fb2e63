PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
TORCH := $(shell grep '^torch==' constraints.txt)
TORCH_CPU_INDEX := https://download.pytorch.org/whl/cpu

.PHONY: run test lint benchmark translations setup

run: setup
	$(BIN)/nplm-keyboard

test: setup
	$(BIN)/python -m pytest -n 2 --dist worksteal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# make benchmark EVALUATION=folder [PEERS=file]; see docs/results.md.
benchmark: setup
	$(BIN)/python -m tests.benchmarks.speed $(EVALUATION) $(if $(PEERS),--peers $(PEERS))
	$(BIN)/python -m tests.benchmarks.quality $(EVALUATION)
	$(BIN)/python -m tests.benchmarks.editor $(EVALUATION)
	$(BIN)/python -m tests.benchmarks.learning $(EVALUATION)

translations: setup
	$(BIN)/pyside6-lrelease resources/translations/*.ts

# Qt's wheel leaves some libraries to the system. Root gets them installed; others are told.
setup: $(VENV)/.installed
	@missing=$$($(BIN)/python -m nplm_keyboard.frontends.widgets.system_check); \
	if [ -z "$$missing" ]; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
			apt-get install -y -qq --no-install-recommends $$missing fonts-dejavu-core; \
	else \
		echo "Qt may need these system libraries: sudo apt-get install $$missing"; \
	fi

# On Linux, PyPI's torch brings gigabytes of CUDA, so the CPU build goes in first: from the
# places that pip already knows if one has it, and otherwise from PyTorch's own index.
$(VENV)/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed; try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
ifeq ($(shell uname -s),Linux)
	$(PIP) install -q --no-deps '$(TORCH)+cpu' 2>/dev/null \
		|| $(PIP) install -q --no-deps --index-url $(TORCH_CPU_INDEX) '$(TORCH)+cpu'
endif
	$(PIP) install -q -c constraints.txt -e '.[dev]'
	touch $@
