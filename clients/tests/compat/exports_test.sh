#!/usr/bin/env bash
# Usage: exports_test.sh LIBRARY HEADER [VERSION RECENT]. The library defines the functions of the header and of the
# list of recent ones, under that symbol version, and no more; and it does not use a cuSPARSE of its own. cusparse.h declares some that cuSPARSE lacks.
set -euo pipefail
lacking='cusparse(Xgebsr2csr|[SDCZ]([bc]sr(ic|ilu)02|bsrs[vm]2|(csr|gebsr)2gebs[rc])_bufferSizeExt)'

# hipsparse.h makes its typed names with macros.
declarations() { if [[ $1 == *hipsparse.h ]]; then cc -E -P "$1"; else cat "$1"; fi; }

diff <(nm -D --defined-only "$1" | awk '$2 != "A" {print $3}' | sort) \
  <({ declarations "$2" | grep -oP '(?<!\w)(cu|hip)sparse[A-Z]\w+(?=\()'; [[ -z ${4:-} ]] || grep -oP 'EXPORTED_AS\(\K[A-Z]\w+' "$4" | sed s/^/cusparse/; } |
    grep -vxE "$lacking" | sort -u | sed "s/\$/${3:+@@$3}/" | sort)
if readelf -d "$1" | grep 'NEEDED.*cusparse'; then exit 1; fi
if [[ -n ${3:-} ]]; then readelf -d "$1" | grep -F "soname: [$3]"; fi
