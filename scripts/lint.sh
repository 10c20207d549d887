#!/usr/bin/env bash
# Runs the formatters and linters. Needs the host and cuda targets configured, for their compile commands, and
# test-python.sh run for host.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

install_missing clang-format-14=clang-format-14 clang-tidy-22=clang-tidy-22 shellcheck=shellcheck jq=jq pipx=pipx
files() { git ls-files --cached --others --exclude-standard "$@"; }

files '*.c' '*.h' '*.cpp' '*.hpp' '*.cu' '*.cuh' '*.ipp' | xargs clang-format-14 --dry-run --Werror
files '*.sh' .ci/run | xargs shellcheck --external-sources
pipx run ruff==0.17.8 format --check
pipx run ruff==0.17.8 check
pipx run mypy==2.5.0 --strict --ignore-missing-imports --cache-dir build/mypy clients/bench/clients.py \
  library/fortran/generate.py scripts/*.py
pipx run mypy==2.5.0 --strict --python-executable build/python/bin/python --cache-dir build/mypy-package \
  library/python/libsparse

# Takes a build folder and a source. A pass is remembered under a hash of the rules and of all that the source includes.
tidy() {
  local command stamp
  command=$(jq -r --arg file "$PWD/$2" 'first(.[] | select(.file == $file)).command' "$1/compile_commands.json")
  stamp=$cache/$({ cat .clang-tidy library/*/.clang-tidy; eval "${command%% -o *} -E -P -C -dD $2"; } | sed "s|$PWD||g" | sha256sum | cut -c-64)
  [[ -e $stamp ]] || { clang-tidy-22 --quiet -p "$1" "$2" && touch "$stamp"; }
}
export -f tidy
export cache=${XDG_CACHE_HOME:-$HOME/.cache}/libsparse-tidy
mkdir -p "$cache"

# Kernels are read as the host target compiles them. clang-tidy cannot parse what only nvcc or HIP's compiler builds.
{
  jq -r '.[].file | select(endswith(".f90") | not)' build/host/compile_commands.json |
    sort -u | sed "s|^$PWD/|build/host |"
  printf 'build/wheel-host %s\n' library/python/src/*.cpp
  printf 'build/cuda %s\n' clients/common/device_gpu.cpp clients/bench/baselines/cublas.cpp
} | xargs -P "$(nproc)" -n 2 bash -c 'set -o pipefail; tidy "$@"' _
clang-tidy-22 --quiet clients/tests/fuzz/*.cpp -- -std=c++20 -Iclients
echo "Lint passed."
