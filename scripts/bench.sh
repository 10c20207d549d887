#!/usr/bin/env bash
# Builds sparse-bench and runs it with these arguments. With none, it checks and times SpMV on a generated matrix.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

choose_target
# shellcheck disable=SC2119 # It needs no further packages.
install_for_target
is_present gtest/gtest.h && tests=ON || tests=OFF
build_target sparse-bench -DSPARSE_TESTS="$tests"

if (($# == 0)); then
  case $target in
    cuda) set -- --generate poisson3d --compare ;;
    hip)
      set -- --generate poisson3d
      if is_present hipsparse/hipsparse.h; then set -- "$@" --compare; fi
      ;;
    *) set -- --dimx 40 --dimy 40 --dimz 40 ;;
  esac
fi
exec "$build/bin/sparse-bench" "$@"
