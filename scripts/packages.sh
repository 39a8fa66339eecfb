#!/bin/sh
# Usage: packages.sh [--list] GROUP...
# Installs the Debian or Ubuntu packages that the groups need and the machine lacks. Where it cannot, it lists them and
# lets the build try: a cluster may have the same software as modules.
set -eu

wanted=
for group; do
    case $group in
    --list) ;;
    build)
        wanted="$wanted gcc libc6-dev make cmake pkg-config opencl-c-headers"
        wanted="$wanted$(awk '!/^#/ { printf " %s", $2 }' "$(dirname "$0")/../packaging/libraries.txt")"
        if command -v nvcc >/dev/null; then wanted="$wanted g++"; fi
        ;;
    demo) wanted="$wanted python3-numpy" ;;
    test)
        wanted="$wanted libcmocka-dev python3-numpy python3-pil python3-pytest python3-pytest-xdist"
        wanted="$wanted ocl-icd-libopencl1 pocl-opencl-icd python3-jsonschema openexr"
        wanted="$wanted ffmpeg libopenmpi-dev openmpi-bin chromium python3-websocket python3-pip"
        wanted="$wanted g++ abigail-tools man-db zsh bash-completion python3-ase python3-mdanalysis python3-pandas"
        ;;
    lint) wanted="$wanted clang clang-format clang-tidy shellcheck python3-venv eslint node-typescript" ;;
    dist) wanted="$wanted make cmake pkg-config binutils xz-utils python3-venv" ;;
    deb) wanted="$wanted dpkg-dev file" ;;
    test-dist) wanted="$wanted clang git python3-pip python3-pytest python3-pytest-xdist python3-numpy python3-pil python3-websocket" ;;
    sanitize) wanted="$wanted clang libclang-rt-dev ninja-build" ;;
    aarch64) wanted="$wanted gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user mmdebstrap ninja-build" ;;
    *) echo "packages.sh: unknown group '$group'" >&2 && exit 2 ;;
    esac
done

if [ "${1:-}" = --list ]; then
    echo "$wanted"
    exit
fi
if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This step needs your system's equivalents of these Debian packages:$wanted"
    exit
fi

missing=
for package in $wanted; do
    # shellcheck disable=SC2016 # The field is dpkg's, not the shell's.
    dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
if [ "${INSTALL_PACKAGES:-yes}" != no ] && command -v "${as_root:-apt-get}" >/dev/null; then
    echo "Installing:$missing"
    # One stale repository fails the update, though the others may have all that is needed.
    $as_root apt-get update -qq || true
    # shellcheck disable=SC2086 # One word for each package.
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing && exit
fi
echo "Going on without these packages, which were not installed:$missing" >&2
