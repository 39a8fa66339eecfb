#!/usr/bin/env bash
# Builds all of orbray with conda-forge's compilers, and installs it under PREFIX: the commands, the libraries and the
# Python package. It starts in the sources' root, in an active environment. The recipe and scripts/conda.sh both run it.
set -euo pipefail

: "${PREFIX:=$CONDA_PREFIX}"
# CMake remembers where it found things, so each environment has its own.
folder=build-conda/$(cksum <<<"$PREFIX" | cut -d ' ' -f 1)
packages=$("$PREFIX/bin/python" -c 'import os, sys, sysconfig; print(os.path.relpath(sysconfig.get_path("platlib"), sys.prefix))')
# conda-forge's flags tune for an old processor and guard the stack, which would slow the kernels.
export NVCC_CCBIN=$CXX CFLAGS=''
# shellcheck disable=SC2086 # One word for each argument.
cmake -S . -B "$folder" -G Ninja ${CMAKE_ARGS:-} -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX" \
    -DCMAKE_INSTALL_LIBDIR=lib -DORBRAY_PYTHON_FOLDER="$packages" -DORBRAY_TESTS=OFF -DORBRAY_COMPLETE=ON ${CMAKE_FLAGS:-}
cmake --build "$folder" --parallel "${JOBS:-${CPU_COUNT:-$(nproc)}}" --target commands
cmake --install "$folder" --strip
