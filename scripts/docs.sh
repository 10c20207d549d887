#!/usr/bin/env bash
# Writes the API reference to build/reference, and checks the manual's links and samples.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

SPARSE_TARGET=host choose_target
install_for_target doxygen=doxygen python3=python3
build_target sparse
doxygen docs/Doxyfile

scripts/check-manual.py "$build/lib"
echo "Open build/reference/files.html."
