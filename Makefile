# A short front for CMake; docs/building.md describes each target and variable.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
# Only Debian's own Python sees Debian's packages.
PYTHON ?= $(if $(wildcard /etc/debian_version),/usr/bin/python3,python3)

SANITIZED = $(BUILD)-sanitize
# With a release's -O3, the instrumented kernels take minutes to compile.
SANITIZERS = -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
# Compiled OpenCL kernels stay out of the home folder, and serve the sanitized run too.
TEST_CACHE = $(abspath $(BUILD))/cache
# Debian has no Playwright. Where pip cannot get it, the tests in a browser skip.
PLAYWRIGHT = $(abspath $(BUILD))/playwright
LINTERS = $(BUILD)-linters
PACKAGERS = $(abspath $(BUILD))-packagers
MAKEFLAGS += --no-print-directory

.PHONY: all install demo test sanitize races fuzz test-aarch64 lint tarball deb wheel dist test-dist clean
.NOTPARALLEL:

all:
	@scripts/packages.sh build
	cmake -S . -B $(BUILD) -DCMAKE_C_FLAGS="$(CFLAGS)" $(CMAKE_FLAGS)
	cmake --build $(BUILD) -j $(JOBS) --target commands

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)" --strip

demo: all
	@scripts/packages.sh demo
	mkdir -p $(BUILD)/demo
	$(PYTHON) scripts/nanoparticle.py $(BUILD)/demo/nanoparticle.xyz
	$(BUILD)/orbray render $(BUILD)/demo/nanoparticle.xyz -o $(BUILD)/demo/nanoparticle.png
	$(BUILD)/orbray fractal --center -0.743643887,0.131825904 --zoom 2e4 -o $(BUILD)/demo/seahorse.png
	@echo "The pictures are in $(BUILD)/demo."

test:
	@scripts/packages.sh build test
	cmake -S . -B $(BUILD) -DCMAKE_C_FLAGS="$(CFLAGS)" -DORBRAY_TESTS=ON $(CMAKE_FLAGS)
	cmake --build $(BUILD) -j $(JOBS)
	-test -d "$(PLAYWRIGHT)/playwright" || $(PYTHON) -m pip install --quiet --target "$(PLAYWRIGHT)" playwright==1.66.1
	PYTHONPATH="$(PLAYWRIGHT)" XDG_CACHE_HOME="$(TEST_CACHE)" $(PYTHON) scripts/run_tests.py $(BUILD) --jobs $(JOBS)

sanitize:
	$(MAKE) test BUILD=$(SANITIZED) TEST_CACHE="$(TEST_CACHE)" PLAYWRIGHT="$(PLAYWRIGHT)" CFLAGS="$(SANITIZERS)" \
	    CMAKE_FLAGS="$(CMAKE_FLAGS) -DCMAKE_BUILD_TYPE=None -DORBRAY_CUDA=OFF"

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

fuzz:
	@scripts/packages.sh build test fuzz
	CC=clang cmake -S . -B $(BUILD)-fuzz -DCMAKE_BUILD_TYPE=None -DORBRAY_FUZZ=ON -DORBRAY_CUDA=OFF -DORBRAY_MPI=OFF
	cmake --build $(BUILD)-fuzz -j $(JOBS) --target fuzz
	$(PYTHON) scripts/fuzz.py $(BUILD)-fuzz --jobs $(JOBS) $(FUZZ_FLAGS)

test-aarch64:
	@scripts/packages.sh build aarch64
	PYTHON=$(PYTHON) scripts/aarch64.sh $(BUILD)-aarch64 $(JOBS)

lint: all
	@scripts/packages.sh test lint
	cmake -S . -B $(BUILD) -DORBRAY_TESTS=ON
	$(PYTHON) -m venv $(LINTERS)
	$(LINTERS)/bin/pip install --quiet --requirement scripts/linters.txt
	$(LINTERS)/bin/python scripts/lint.py $(BUILD) --jobs $(JOBS)

tarball: all
	@scripts/packages.sh dist
	scripts/tarball.sh $(BUILD) dist

deb: all
	@scripts/packages.sh dist
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)/deb
	install -Dm644 -t dist $(BUILD)/deb/*.deb

wheel:
	@scripts/packages.sh build dist
	$(PYTHON) -m venv $(PACKAGERS)
	$(PACKAGERS)/bin/pip install --quiet --requirement scripts/packagers.txt
	PATH="$(PACKAGERS)/bin:$$PATH" CMAKE_ARGS='$(CMAKE_FLAGS)' CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) scripts/wheel.sh dist

dist: tarball deb wheel

test-dist: dist
	@scripts/packages.sh test-dist
	ORBRAY_DIST=dist $(PYTHON) -m pytest tests/test_packages.py

clean:
	rm -rf $(BUILD) $(SANITIZED) $(LINTERS) $(PACKAGERS) $(BUILD)-aarch64 $(BUILD)-races $(BUILD)-fuzz dist
