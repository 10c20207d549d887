#!/usr/bin/env bash
# Usage: exports_test.sh LIBRARY HEADER_FOLDER. The library has a soname and exports its headers' functions, and no more.
set -euo pipefail
readelf -d "$1" | grep 'SONAME.*\[libsparse\.so\.[0-9]*\]'
diff <(nm -D --defined-only "$1" | awk '{print $3}' | sort) \
  <(grep -hoP '^SPARSE_API .*?\Ksparse_\w+(?=\()' "$2"/*.h | sort)
