#!/usr/bin/env bash
# Builds the Python package's wheel, installs it in a new environment, and tests it there. Arguments go to pytest.
# PYTHON chooses the interpreter, whose packages are used where it has them.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

choose_target
# shellcheck disable=SC2119
install_for_target
work=$root/build/python
rm -rf "$work"
"${PYTHON:-python3}" -m venv --system-site-packages "$work"
pip=("$work/bin/pip" --disable-pip-version-check --quiet)

# With no isolation, the linter can still find nanobind's headers afterwards.
"${pip[@]}" install nanobind scikit-build-core
SPARSE_TARGET=$target CMAKE_ARGS="${SPARSE_CMAKE_OPTIONS:-} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON" \
  "${pip[@]}" wheel --no-build-isolation --wheel-dir "$work" --config-settings build-dir="build/wheel-$target" .
"${pip[@]}" install "$(echo "$work"/libsparse-*.whl)[test]"
exec "$work/bin/python" -B -m pytest "$@"
