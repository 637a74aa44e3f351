TARGET := $(or $(CARGO_TARGET_DIR),target)
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
PTXAS_HOME := $(abspath $(TARGET))/ptxas
WITH_PTXAS := PTXAS="$${PTXAS:-$(PTXAS_HOME)/ptxas}"

# Installs the Debian package $(2), unless the program $(1) is there.
require = command -v $(1) >/dev/null || { $(SUDO) apt-get update && $(SUDO) apt-get install -y --no-install-recommends $(2); }

.PHONY: demo dist test all-cases conformance lint compilers

# The JIT compiles before the first frame, so that the timing is not partly the interpreter's.
demo:
	@$(call require,cc,gcc libc6-dev)
	cargo build --release --locked -p ptxkit
	$(TARGET)/release/ptxkit setup
	PTXKIT_ENGINE=jit $(TARGET)/release/ptxkit run -O2 examples/mandelbulb.cu -- $(TARGET)/mandelbulb.png

# The archive is linked against this glibc, which RHEL 8 has. It is conda-forge's, or the folder that SYSROOT names.
OLDEST_GLIBC := 2.28
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)
SYSROOT ?= $(if $(CONDA),$(abspath $(TARGET))/glibc/$(shell uname -m)-conda-linux-gnu/sysroot)
# The system's libgcc_s only lends its names to the link, and `-z defs` refuses a function that the old glibc lacks.
SYSROOT_FLAGS = --sysroot=$(SYSROOT) -B$(SYSROOT)/usr/lib64 -L$(SYSROOT)/usr/lib64 -Wl,--allow-shlib-undefined,-z,defs
TRIPLE = $(shell rustc --print host-tuple)
BUILT = $(TARGET)/$(TRIPLE)/release
NAME = ptxkit-$(lastword $(shell $(BUILT)/ptxkit --version))-$(shell uname -m)-linux

$(abspath $(TARGET))/glibc/%/sysroot:
	$(CONDA) create --quiet --yes --override-channels --channel=conda-forge --prefix $(abspath $(TARGET))/glibc \
		sysroot_linux-$(subst x86_,,$(shell uname -m))=$(OLDEST_GLIBC) >&2

# Prints the archive's path. The name is known only once ptxkit is built, hence the second make.
dist: $(SYSROOT)
	@test -n "$(SYSROOT)" || echo "For glibc $(OLDEST_GLIBC), put micromamba, mamba or conda on PATH, or set SYSROOT." >&2
	RUSTFLAGS="$(if $(SYSROOT),$(SYSROOT_FLAGS:%=-Clink-arg=%))" \
		cargo build --release --locked --target $(TRIPLE) -p ptxkit -p ptxkit-loader
	@$(MAKE) --no-print-directory archive

.PHONY: archive
archive: FOLDER = $(TARGET)/dist/$(NAME)
archive:
	rm -rf $(FOLDER)
	install -D -s -t $(FOLDER)/bin $(BUILT)/ptxkit $(BUILT)/ptxkit-loader
	cp -r README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT docs examples $(FOLDER)
	tar -czf $(FOLDER).tar.gz --owner=0 --group=0 -C $(TARGET)/dist $(NAME)
	@objdump -p $(FOLDER)/bin/* $(TARGET)/$(TRIPLE)/embedded/$(TRIPLE)/release/*.so | grep -o 'GLIBC_2[0-9.]*' | \
		sort -V | sed -n '$$s/GLIBC_/The programs and their libraries need glibc /p' >&2
	@echo $(FOLDER).tar.gz

test: compilers $(PTXAS_HOME)/ptxas
	@$(call require,mpicc,libopenmpi-dev)
	@$(call require,ld.gold,binutils-gold)
	@$(call require,cmake,cmake)
	@$(call require,meson,meson ninja-build)
	@$(call require,ccache,ccache)
	@$(call require,x86_64-w64-mingw32-g++-win32,g++-mingw-w64-x86-64-win32)
	cargo build --locked --workspace --all-targets
	$(TARGET)/debug/ptxkit setup
	PTXKIT_CACHE=$(abspath $(TARGET))/tmp/cache $(WITH_PTXAS) cargo test --locked --workspace

# NVIDIA's assembler judges our PTX in the tests. It is in no program that we build.
$(PTXAS_HOME)/ptxas:
	python3 -m venv $(PTXAS_HOME)
	$(PTXAS_HOME)/bin/pip install --quiet --disable-pip-version-check nvidia-cuda-nvcc-cu12==12.9.86
	ln -sf $(PTXAS_HOME)/lib/*/site-packages/nvidia/cuda_nvcc/bin/ptxas $@

# The tests and the outside suites run what GCC builds, and compile our headers with g++ as well.
compilers:
	@$(call require,g++,g++)
	@$(call require,gfortran,gfortran)
	@$(call require,$$(gcc -dumpmachine)-accel-nvptx-none-gcc-$$(gcc -dumpversion),gcc-$$(gcc -dumpversion)-offload-nvptx)

# Outside suites, from Debian's packages. `make conformance SUITES=NAME` runs one.
SUITES := $(notdir $(shell find conformance -maxdepth 1 -type f -executable | sort))

conformance: compilers
	cargo build --release --locked
	$(TARGET)/release/ptxkit setup
	@status=0; for suite in $(SUITES); do conformance/$$suite || status=1; done; exit $$status

# With the trials that `make test` leaves out for their length.
all-cases: $(PTXAS_HOME)/ptxas
	PTXKIT_TEST_ALL=1 $(WITH_PTXAS) cargo test --locked --workspace --test cases

PYTHON_SOURCES = $(shell git grep -l '^\#!/usr/bin/env python3' -- ':!Makefile'; git ls-files '*.py')

lint: $(TARGET)/python-tools/bin/mypy
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets --features ptxkit-fuzz/targets -- -D warnings
	$(TARGET)/python-tools/bin/ruff check --no-cache --line-length 120 $(PYTHON_SOURCES)
	$(TARGET)/python-tools/bin/mypy --strict --scripts-are-modules --cache-dir $(TARGET)/mypy $(PYTHON_SOURCES)

$(TARGET)/python-tools/bin/mypy:
	python3 -m venv $(TARGET)/python-tools
	$(TARGET)/python-tools/bin/pip install --quiet --disable-pip-version-check ruff==0.14.0 mypy==1.18.2
