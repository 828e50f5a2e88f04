PYTHON ?= python3
BIN := .venv/bin
KERNEL := $(wildcard native/kernel/*.[ch] native/wm/*.[ch] native/widgets/ui_rules* native/python/*.[ch]) native/hosted/messages.h native/example/fake_os.h native/build.py
KERNEL += $(wildcard native/terminal/*.[ch] native/server/*.[ch] native/profile/*.[ch])

.PHONY: run demo test test-full lint bench fuzz setup clean

# With no display, `wsbe run` exits with 2.
run: setup
	@$(BIN)/wsbe run || { [ $$? = 2 ] && $(MAKE) --no-print-directory demo; }

demo: setup
	@mkdir -p build
	$(BIN)/wsbe replay docs/demo.wsbe --screenshot build/demo.png
	@echo "The last frame is in $(CURDIR)/build/demo.png"

test: setup
	$(BIN)/pytest -n auto --dist worksteal

test-full: setup
	.ci/fetch-i386
	$(BIN)/pytest -n auto -m ""

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup .venv/bench-installed
	$(BIN)/python -m bench $(ONLY)

fuzz: setup
	$(BIN)/python -m tests.fuzz.kernel
	$(BIN)/python -m tests.fuzz.window_manager
	$(BIN)/python -m tests.fuzz.server
	$(BIN)/python -m tests.fuzz.traces

setup: .venv/kernel-built

clean:
	rm -rf .venv build dist wsbe/kernel/*.so wsbe/boot/profile/*.so

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	$(BIN)/python -m compileall -q fakeos wsbe
	@touch $@ .venv/kernel-built

.venv/kernel-built: $(KERNEL) | .venv/installed
	$(BIN)/python native/build.py
	@touch $@

.venv/bench-installed: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[bench]"
	@touch $@
