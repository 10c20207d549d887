#!/usr/bin/env bash
# Builds everything and runs the tests. Arguments go to ctest. Tests that need a GPU are left out if there is none.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

choose_target
install_for_target libgtest-dev=gtest/gtest.h
build_target all -DSPARSE_TESTS=ON

if { [[ $target == cuda ]] && ! has_nvidia_gpu; } || { [[ $target == hip ]] && ! has_amd_gpu; }; then
  echo "There is no GPU for the $target target, so only the tests that need none will run." >&2
  set -- --label-exclude gpu "$@"
fi
# Tests run side by side, so idle OpenMP threads must not spin.
export OMP_WAIT_POLICY=passive
[[ -z ${SPARSE_TEST_DATA:-} ]] || SPARSE_TEST_DATA=$(realpath "$SPARSE_TEST_DATA")
exec ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel 2 "$@"
