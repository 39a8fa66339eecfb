#!/usr/bin/env bash
# Usage: conda.sh [FOLDER]
# Creates the conda environment of environment.yml, by the name orbray or in FOLDER, and builds and installs all of
# orbray into it. It needs no root, and nothing but micromamba, mamba or conda. A second run adds and builds what has changed.
set -euo pipefail

if (($#)); then place=(--prefix "$(realpath -m "$1")"); else place=(--name orbray); fi
cd "$(dirname "$0")/.."
# Their shell functions hide the programs, and leave their paths in these variables.
conda=${MAMBA_EXE:-${CONDA_EXE:-$(type -P micromamba || type -P mamba || type -P conda || true)}}
if [[ -z $conda ]]; then
    echo "conda.sh: this needs micromamba, mamba or conda on the PATH. Each installs without root." >&2
    exit 1
fi

# Creating would delete what is there, so an environment that exists is only added to.
export CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true CONDA_CHANNEL_PRIORITY=strict
prefix_of() { "$conda" run "${place[@]}" printenv CONDA_PREFIX 2>/dev/null | grep . || true; }
prefix=$(prefix_of)
if [[ -d $prefix/conda-meta ]]; then
    cmp -s environment.yml "$prefix/.orbray-environment.yml" || "$conda" env update --file environment.yml "${place[@]}"
elif (($#)) && [[ -e ${place[1]} && -n $(ls -A "${place[1]}") ]]; then
    echo "conda.sh: ${place[1]} is neither empty nor a conda environment." >&2
    exit 1
else
    "$conda" env create --file environment.yml "${place[@]}"
fi
cp environment.yml "$(prefix_of)/.orbray-environment.yml"

# A cluster's modules may have set it.
unset PREFIX
"$conda" run "${place[@]}" bash packaging/conda/build.sh
echo "orbray is installed. To use it: $(basename "$conda") activate ${place[1]}"
