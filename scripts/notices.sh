#!/usr/bin/env bash
# Usage: notices.sh FOLDER LIBRARY...
# For each library, copies the licence notices of the system's package that holds it, and names its source package.
set -euo pipefail

add_deb_notices() {
    local package notices
    # The package may know the file by its path before /lib was merged into /usr/lib.
    package=$(dpkg-query --search "*${1#/usr}" | sed -n '1s/:.*//p')
    notices=$folder/$package
    install -Dm644 -t "$notices" "/usr/share/doc/$package/copyright"
    { grep -o '/usr/share/common-licenses/[[:alnum:].-]*[[:alnum:]]' "$notices/copyright" || true; } | sort -u |
        xargs -r cp -t "$notices"
    # shellcheck disable=SC2016 # The fields are dpkg's, not the shell's.
    dpkg-query --show --showformat '${source:Package} ${source:Version}\n' "$package" >"$notices/source-package"
}

add_rpm_notices() {
    local notices
    notices=$folder/$(rpm --query --file --queryformat '%{NAME}' "$1")
    mkdir -p "$notices"
    rpm --query --file --licensefiles "$1" | xargs -r cp -t "$notices"
    rpm --query --file --queryformat '%{SOURCERPM}\n' "$1" >"$notices/source-package"
}

folder=$1
shift
for library; do
    if [[ -f /etc/debian_version ]]; then
        add_deb_notices "$(realpath "$library")"
    else
        add_rpm_notices "$(realpath "$library")"
    fi
done
