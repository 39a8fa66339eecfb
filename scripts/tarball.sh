#!/usr/bin/env bash
# Usage: tarball.sh BUILD OUTPUT
# Makes a folder and a tarball that work from anywhere: the installed files, the libraries that they load, and notices.
set -euo pipefail

scripts=$(dirname "$0")
build=$1
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
name=orbray-$version-linux-$(uname -m)
folder=$(realpath -m "$2/$name")
bundled=$folder/libexec/libraries

rm -rf "$folder"
cmake --install "$build" --prefix "$folder" --component main --strip >/dev/null
install -D "$folder/bin/orbray" "$folder/libexec/orbray"
shared=$(find "$folder" -type f -name 'liborbray.so*')

mapfile -t libraries < <(ldd "$build/orbray" | awk '$2 == "=>" { print $3 }')
"$scripts/notices.sh" "$folder/share/doc/orbray/licenses" "${libraries[@]}"
for library in "${libraries[@]}"; do
    case $(basename "$library") in
    libc.so.*) glibc=$(dirname "$library") ;;
    libm.so.* | libdl.so.* | libpthread.so.* | librt.so.*) ;;
    # A newer machine's GPU drivers need its own C++ runtime, so this one is used only along with the folder's glibc.
    libstdc++.so.* | libgcc_s.so.*) install -Dt "$bundled/glibc" "$library" ;;
    *) install -Dt "$bundled" "$library" ;;
    esac
done
binaries=("$folder/libexec/orbray" "$shared" "$bundled"/*.so*)
for binary in "${binaries[@]}"; do
    patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to "$(dirname "$binary")" "$bundled")" "$binary"
done
floor=$(readelf --version-info "${binaries[@]}" | sed -n 's/.*Name: GLIBC_\([0-9.]*\) .*/\1/p' | sort -V | tail -n 1)

# The parts of glibc must match one another, so those that only GPU drivers ask for come too.
install -Dt "$bundled/glibc" "$glibc"/{libc.so.6,libm.so.6,libdl.so.2,libpthread.so.0,librt.so.1}
install "$(patchelf --print-interpreter "$build/orbray")" "$bundled/glibc/ld.so"
sed "s/@GLIBC_FLOOR@/$floor/" "$scripts/launcher.sh" >"$folder/bin/orbray"

tar --create --gzip --owner 0 --group 0 --file "$folder.tar.gz" --directory "$2" "$name"
echo "$folder.tar.gz: run bin/orbray. Below glibc $floor it uses its own copy of glibc."
