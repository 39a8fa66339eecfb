# A short front for CMake; docs/building.md describes each target and variable.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
# Only Debian's own Python sees Debian's packages.
PYTHON ?= $(if $(wildcard /etc/debian_version),/usr/bin/python3,python3)

SANITIZED = $(BUILD)-sanitize
PORTABLE = $(BUILD)-portable
LINTERS = $(BUILD)-linters
PACKAGERS = $(abspath $(BUILD))-packagers
# Compiled OpenCL kernels stay out of the home folder, and serve the sanitized run too.
TEST_CACHE = $(abspath $(BUILD))/cache
# Debian has no Playwright. Where pip cannot get it, the tests in a browser skip.
PLAYWRIGHT = $(abspath $(BUILD))/playwright
MAKEFLAGS += --no-print-directory

CONFIGURE = cmake -S . -B $(BUILD) -DCMAKE_C_FLAGS="$(CFLAGS)" -DORBRAY_CUDA_FROM="$(CUDA_FROM)"
# A new folder gets only the kernels that this machine runs. One that has more keeps them.
IF_NEW = $(if $(wildcard $(BUILD)/CMakeCache.txt),,$(1))
WITH_PACKAGERS = PATH="$(PACKAGERS)/bin:$$PATH" CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS)

.PHONY: all install demo test-programs test sanitize races fuzz test-aarch64 lint portable tarball wheel deb dist
.PHONY: sanitized-programs gpu-tests test-gpu test-dist clean
.NOTPARALLEL:

all:
	@scripts/packages.sh build
	$(CONFIGURE) -DORBRAY_CUDA_LOCAL=OFF -DORBRAY_CPU_LOCAL=OFF $(CMAKE_FLAGS)
	cmake --build $(BUILD) -j $(JOBS) --target commands

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)" --strip

demo:
	@scripts/packages.sh build demo
	$(CONFIGURE) $(call IF_NEW,-DORBRAY_CUDA_LOCAL=ON -DORBRAY_CPU_LOCAL=ON) $(CMAKE_FLAGS)
	cmake --build $(BUILD) -j $(JOBS) --target commands
	mkdir -p $(BUILD)/demo
	$(PYTHON) scripts/nanoparticle.py $(BUILD)/demo/nanoparticle.xyz
	$(BUILD)/orbray render $(BUILD)/demo/nanoparticle.xyz -o $(BUILD)/demo/nanoparticle.png
	$(BUILD)/orbray fractal --center -0.743643887,0.131825904 --zoom 2e4 -o $(BUILD)/demo/seahorse.png
	@echo "The pictures are in $(BUILD)/demo."

test-programs:
	@scripts/packages.sh build test
	$(CONFIGURE) $(call IF_NEW,-DORBRAY_CUDA_LOCAL=ON) -DORBRAY_CPU_LOCAL=OFF -DORBRAY_TESTS=ON $(CMAKE_FLAGS)
	cmake --build $(BUILD) -j $(JOBS)

test: test-programs
	-test -d "$(PLAYWRIGHT)/playwright" || $(PYTHON) -m pip install --quiet --target "$(PLAYWRIGHT)" playwright==1.66.1
	PYTHONPATH="$(PLAYWRIGHT)" XDG_CACHE_HOME="$(TEST_CACHE)" $(PYTHON) scripts/run_tests.py $(BUILD) --jobs $(JOBS) $(TEST_FLAGS)

# One build serves the sanitized tests and the fuzzers.
SANITIZE = BUILD=$(SANITIZED) TEST_CACHE="$(TEST_CACHE)" PLAYWRIGHT="$(PLAYWRIGHT)" \
    CMAKE_FLAGS="$(CMAKE_FLAGS) -DCMAKE_BUILD_TYPE=None -DORBRAY_SANITIZE=ON -DORBRAY_CUDA=OFF"

# CMake keeps the compiler that a folder began with.
sanitized-programs:
	@scripts/packages.sh sanitize
	grep -qs ORBRAY_SANITIZE:BOOL=ON $(SANITIZED)/CMakeCache.txt || rm -rf $(SANITIZED)
	CC=clang CMAKE_GENERATOR=Ninja $(MAKE) test-programs $(SANITIZE)

sanitize: sanitized-programs
	$(MAKE) test $(SANITIZE)

fuzz: sanitized-programs
	$(PYTHON) scripts/fuzz.py $(SANITIZED) --jobs $(JOBS) $(FUZZ_FLAGS)

# ThreadSanitizer holds a signal back while a call waits at a pipe, so the two tests of that cannot end under it.
races:
	@scripts/packages.sh build test
	cmake -S . -B $(BUILD)-races -DCMAKE_C_FLAGS="-O1 -g1 -fsanitize=thread" -DCMAKE_BUILD_TYPE=None \
	    -DORBRAY_CUDA=OFF -DORBRAY_OPENCL=OFF -DORBRAY_MPI=OFF
	cmake --build $(BUILD)-races -j $(JOBS) --target orbray_command test_renderer
	ORBRAY_TEST_DEVICES=cpu $(BUILD)-races/tests/test_renderer
	TSAN_OPTIONS=halt_on_error=1 ORBRAY_TEST_DEVICES=cpu ORBRAY_COMMAND=$(BUILD)-races/orbray $(PYTHON) -m pytest -q \
	    $(patsubst %,tests/test_%.py,command interruption trajectories videos zooms resume minibrot viewer) \
	    -k "not second_signal and not signal_while_reading"

test-aarch64:
	@scripts/packages.sh build aarch64
	PYTHON=$(PYTHON) scripts/aarch64.sh $(BUILD)-aarch64 $(JOBS)

lint: test-programs
	@scripts/packages.sh lint
	$(PYTHON) -m venv $(LINTERS)
	$(LINTERS)/bin/pip install --quiet --requirement scripts/linters.txt
	$(LINTERS)/bin/python scripts/lint.py $(BUILD) --jobs $(JOBS)

portable:
	@scripts/packages.sh dist
	$(PYTHON) -m venv $(PACKAGERS)
	$(PACKAGERS)/bin/pip install --quiet --requirement packaging/packagers.txt
	$(WITH_PACKAGERS) packaging/portable.sh $(PORTABLE) -DCMAKE_C_FLAGS="$(CFLAGS)" $(CMAKE_FLAGS)

tarball: portable
	$(WITH_PACKAGERS) packaging/tarball.sh $(PORTABLE) dist

wheel: portable
	$(WITH_PACKAGERS) packaging/wheel.sh $(PORTABLE) dist

deb: all
	@scripts/packages.sh deb
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)/deb
	install -Dm644 -t dist $(BUILD)/deb/*.deb

# The .deb takes the portable kernels too, which serve more drivers and are compiled already.
dist: tarball wheel
	$(MAKE) deb CUDA_FROM=$(abspath $(PORTABLE))/build

gpu-tests: wheel
	$(WITH_PACKAGERS) packaging/gpu_tests.sh $(PORTABLE) dist

test-gpu: gpu-tests
	@if command -v nvidia-smi >/dev/null; then $(PORTABLE)/orbray-gpu-tests/run; else \
	    echo "Nothing was tested, since this machine has no NVIDIA driver. On a GPU machine:"; \
	    echo "    tar xf orbray-gpu-tests.tar.xz && orbray-gpu-tests/run"; fi

test-dist: dist gpu-tests
	@scripts/packages.sh test-dist
	ORBRAY_DIST=dist ORBRAY_PORTABLE=$(PORTABLE) $(PYTHON) -m pytest --numprocesses=$(JOBS) tests/packages

clean:
	rm -rf $(BUILD) $(SANITIZED) $(PORTABLE) $(LINTERS) $(PACKAGERS) $(BUILD)-aarch64 $(BUILD)-races $(BUILD)-conda dist
