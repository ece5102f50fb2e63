PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
TORCH := $(shell grep '^torch==' constraints.txt)
TORCH_CPU_INDEX := https://download.pytorch.org/whl/cpu

# $(call cpu_torch,PIP ARGUMENTS). On Linux, PyPI's torch brings gigabytes of CUDA. The CPU build
# comes from the places that pip already knows if one has it, and otherwise from PyTorch's index.
cpu_torch = $(PIP) $(1) -q --no-deps '$(TORCH)+cpu' 2>/dev/null \
	|| $(PIP) $(1) -q --no-deps --index-url $(TORCH_CPU_INDEX) '$(TORCH)+cpu'

NEED := sh .ci/need-packages
DESKTOP_PACKAGES := xvfb xdotool openbox dbus ibus ibus-gtk3 ibus-gtk4 python3-gi \
	gir1.2-gtk-3.0 gir1.2-gtk-4.0 libglib2.0-bin libx11-data x11-xkb-utils
SCREEN_PACKAGES := xvfb xdotool openbox imagemagick
SPEECH_PACKAGES := pulseaudio pulseaudio-utils speech-dispatcher speech-dispatcher-espeak-ng \
	libva-drm2

.PHONY: run test test-windows lint benchmark benchmark-table benchmark-ibus translations setup
.PHONY: wheel deb exe test-deb test-exe

run: setup
	$(BIN)/nplm-keyboard

test: setup
	@$(NEED) 'The desktop and speech tests' $(DESKTOP_PACKAGES) $(SPEECH_PACKAGES)
	$(BIN)/python -m pytest -n 2 --dist worksteal

# Slow; the top of wine.sh says what it needs.
test-windows: setup
	PATH=$(abspath $(BIN)):$$PATH tests/windows/wine.sh test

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
	$(BIN)/python -m tests.benchmarks.storage $(EVALUATION)

benchmark-table: setup
	@$(NEED) 'This benchmark' $(DESKTOP_PACKAGES)
	$(BIN)/python -m tests.benchmarks.table $(EVALUATION)

benchmark-ibus: setup
	@$(NEED) 'This benchmark' $(DESKTOP_PACKAGES) ibus-typing-booster hunspell-en-us
	$(BIN)/python -m tests.benchmarks.ibus $(EVALUATION)

# These three build into dist/; see docs/installing.md.
wheel: setup
	$(BIN)/python -m build --no-isolation --wheel

deb: wheel
	@$(NEED) 'The Debian package' binutils dpkg
	$(call cpu_torch,download --dest build/torch)
	$(BIN)/python packaging/debian.py

exe: wheel
	@$(NEED) 'The Windows installer' binutils nsis
	$(BIN)/python packaging/windows.py

# These two install, use, upgrade and remove what is in dist/. The first needs root.
# With EARLIER=installer, they start from that build.
test-deb:
	@$(NEED) 'This test' debootstrap $(SCREEN_PACKAGES)
	tests/packaging/debian.sh $(EARLIER) dist/*.deb

test-exe:
	@$(NEED) 'This test' wine wine64 binutils-mingw-w64-x86-64 $(SCREEN_PACKAGES)
	tests/packaging/windows.sh $(EARLIER) dist/*.exe

translations: setup
	$(BIN)/python -m tests.catalogues

# Some shells forbid Python to write bytecode, and every start would then compile the package.
setup: $(VENV)/.installed
	@$(BIN)/python -m compileall -q nplm_keyboard
	@$(NEED) Qt $$($(BIN)/python -m nplm_keyboard.frontends.widgets.system_check) fonts-dejavu-core

$(VENV)/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed; try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
ifeq ($(shell uname -s),Linux)
	$(call cpu_torch,install)
endif
	$(PIP) install -q -c constraints.txt -e '.[dev]'
	touch $@
