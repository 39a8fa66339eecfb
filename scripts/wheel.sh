#!/usr/bin/env bash
# Usage: wheel.sh OUTPUT
# Makes an sdist, and of that a wheel with the libraries that it loads and their notices. The tools of packagers.txt are
# on the PATH.
set -euo pipefail

scripts=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python -m build --outdir "$work/plain" "$scripts/.."
auditwheel repair --wheel-dir "$work/repaired" "$work"/plain/*.whl
wheel unpack --dest "$work/plain" "$work"/plain/*.whl
wheel unpack --dest "$work/repaired" "$work"/repaired/*.whl

# auditwheel has put a hash into the name of each library that it took.
ldd "$work"/plain/*/orbray/bin/orbray | awk '$2 == "=>" { print $1, $3 }' | while read -r name path; do
    if compgen -G "$work/repaired/*/orbray.libs/${name%%.so*}-*" >/dev/null; then
        "$scripts/notices.sh" "$(echo "$work"/repaired/*/*.dist-info)/licenses" "$path"
    fi
done

mkdir -p "$1"
wheel pack --dest-dir "$1" "$work"/repaired/*/
cp "$work"/plain/*.tar.gz "$1"
