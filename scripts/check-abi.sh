#!/usr/bin/env bash
# Usage: check-abi.sh [--record]. Checks that the C headers still have all that is recorded in scripts/abi for the present
# soname, unchanged. Additions pass, and --record adds them to the record, or starts the record of a new soname.
#
# It builds no part of the library: abidiff compares two stubs, which define each function with an empty body. The test
# named "exports" checks that the library has the headers' functions.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

[[ $* =~ ^(--record)?$ ]] || die "Usage: $0 [--record]"
install_missing abigail-tools=abidiff
soname=libsparse.so.$(grep -oP 'SOVERSION \K\d+' library/CMakeLists.txt)
record=scripts/abi/$soname.txt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The headers' own declarations, one to a line.
cc -E -Ilibrary/include library/include/sparse/sparse.h | awk '/^# /{own = $3 ~ /^"library/; next} own' | tr -s '\n ' ' ' |
  sed 's/__attribute__((visibility("default"))) //g' | grep -oP '[^ ;{][^;{]*(\{[^}]*\}[^;]*)?;' >"$work/new.txt"

# Takes a list of declarations, and the name of the stub.
build_stub() {
  sed -E '/^typedef/! s/\);$/) {}/' "$1" |
    cc -xc - -include stddef.h -include stdint.h -g -w -shared -fPIC -o "$work/$2"
}

check() {
  build_stub "$record" old.so
  build_stub "$work/new.txt" new.so
  abidiff --no-added-syms --leaf-changes-only --no-show-locs --no-default-suppression "$work"/{old,new}.so \
    >"$work/report" || { broken=1 && cat "$work/report"; }
  # Flags are anonymous enumerators that no function's type mentions, so abidiff does not see them.
  grep -oP 'SPARSE_\w+ = [^,}]*[^,} ]' "$record" | sed -E 's/(.*) = (.*)/_Static_assert(\1 == (\2), "\1 was \2");/' |
    cc -xc - -include library/include/sparse/sparse.h -Ilibrary/include -fsyntax-only || broken=1
}

broken=
[[ -e $record || $# == 1 ]] || die "$soname has no record. Run $0 --record, and commit $record."
[[ ! -e $record ]] || check
[[ -z $broken ]] || die "This breaks programs that were built for $soname." \
  "Undo it, or raise SOVERSION in library/CMakeLists.txt and run $0 --record."
if (($# == 1)); then
  rm -f scripts/abi/libsparse.so.*.txt
  cp "$work/new.txt" "$record"
fi
echo "The C interface is compatible with $record."
