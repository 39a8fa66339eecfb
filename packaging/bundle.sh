#!/usr/bin/env bash
# Usage: bundle.sh TOOLCHAIN FOLDER NOTICES BINARY...
# Copies the toolchain's libraries that the binaries load into FOLDER, and their notices into NOTICES. The binaries then
# find them there, wherever both are moved together. Fails if anything needs more than glibc 2.28.
set -euo pipefail

floor=2.28
toolchain=$(realpath "$1")
folder=$2
notices=$3
shift 3

mapfile -t libraries < <(LD_LIBRARY_PATH=$toolchain/lib ldd "$@" |
    awk -v prefix="$toolchain/" '$2 == "=>" && index($0, "=> " prefix) { print prefix "lib/" $1 }' | sort -u)
python "$(dirname "$0")/notices.py" "$toolchain" "$notices" "${libraries[@]}"
install -Dt "$folder" --strip "${libraries[@]}"
for binary in "$@" "$folder"/*.so*; do
    patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to "$(dirname "$binary")" "$folder")" "$binary"
done

needed=$(readelf --version-info "$@" "$folder"/*.so* | sed -n 's/.*Name: GLIBC_\([0-9.]*\) .*/\1/p' | sort -V | tail -n 1)
if ! printf '%s\n' "$needed" $floor | sort -CV; then
    echo "bundle.sh: $folder needs glibc $needed, and must run on $floor" >&2
    exit 1
fi
