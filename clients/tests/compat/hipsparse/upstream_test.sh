#!/usr/bin/env bash
# Usage: upstream_test.sh LIBRARY OUR_HEADERS ROCM_HEADERS. The library has every function of ROCm's own hipsparse.h, and
# our header gives each function the same type and each enumerator the same value.
set -euo pipefail
compile=(cc -D__HIP_PLATFORM_AMD__ -isystem "$3" -xc)
theirs=$("${compile[@]}" -E -P "$3/hipsparse/hipsparse.h" | tr -s '\n ' ' ' | sed -E 's/\[\[[^]]*\]\]//g')
functions=$(grep -oP '(hipsparse\w+_t|const char\*) hipsparse\w+\([^;]*;' <<<"$theirs")

missing=$(comm -23 <(grep -oP 'hipsparse\w+(?=\()' <<<"$functions" | sort -u) <(nm -D --defined-only -j "$1" | sort))
[[ -z $missing ]] || { echo "Missing: $missing" && exit 1; }
{
  echo "#include \"$2/hipsparse/hipsparse.h\""
  echo "$functions"
  grep -oP 'HIPSPARSE_\w+ += \d+' <<<"$theirs" | sed -E 's/(\w+) += (.*)/_Static_assert(\1 == \2, "\1");/'
} | "${compile[@]}" -fsyntax-only -
echo "$(wc -l <<<"$functions") functions agree."
