#!/usr/bin/env bash
# Usage: exports_test.sh LIBRARY HEADER_FOLDER. The library has a soname, and exports its headers' functions and no more.
# exports.txt lists them too, so that none is added or lost unnoticed.
set -euo pipefail
readelf -d "$1" | grep 'SONAME.*\[libsparse\.so\.[0-9]*\]'
export LC_ALL=C
listed=$(dirname "$0")/exports.txt
nm -D --defined-only "$1" | awk '{print $3}' | sort | diff "$listed" -
grep -hoP '^SPARSE_API .*?\Ksparse_\w+(?=\()' "$2"/*.h | sort | diff "$listed" -
