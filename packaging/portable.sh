#!/usr/bin/env bash
# Usage: portable.sh FOLDER [ARGUMENT FOR CMAKE...]
# Compiles orbray once for the wheel, the tarball and the GPU tests, with the compilers of toolchain.txt and no library
# of this machine's. Leaves FOLDER/toolchain, FOLDER/build and a wheel without its libraries in FOLDER/plain.
# Here and in the other scripts of this folder, the tools of packagers.txt are on the PATH.
set -euo pipefail

packaging=$(realpath "$(dirname "$0")")
folder=$(realpath -m "$1")
toolchain=$folder/toolchain
shift

python "$packaging/toolchain.py" "$toolchain"
export PATH=$PATH:$toolchain/bin CMAKE_PREFIX_PATH=$toolchain PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$toolchain/lib/pkgconfig
export CC=$toolchain/bin/x86_64-conda-linux-gnu-gcc NVCC_CCBIN=$toolchain/bin/x86_64-conda-linux-gnu-g++
arguments=(-GNinja -DORBRAY_COMPLETE=ON -DORBRAY_TESTS=ON "-DORBRAY_NVCC=$toolchain/bin/nvcc" "$@")
rm -rf "$folder/plain"
python -m build --wheel --no-isolation --outdir "$folder/plain" "-Cbuild-dir=$folder/build" \
    "${arguments[@]/#/-Ccmake.args=}" "$packaging/.."
