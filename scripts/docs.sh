#!/usr/bin/env bash
# Writes the API reference to build/reference, and compiles the C and C++ samples of the manual.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"

install_missing doxygen=doxygen g++=g++
mkdir -p build
doxygen docs/Doxyfile

# Prints each sample in a language as a function, which starts with the declarations of the comment before it.
samples() {
  awk -v fence="\`\`\`$1" '
    sub(/^<!-- given: /, "") { sub(/-->$/, ""); given = $0 }
    inside && /^```/ { print "}"; inside = 0 }
    inside { print (/^#include/ ? "" : $0) }
    $0 == fence { printf "void sample%d(void) { %s\n#line %d \"%s\"\n", NR, given, FNR + 1, FILENAME; inside = 1 }
  ' README.md docs/*.md
}
flags=(-fsyntax-only -Werror -Wpedantic -Ilibrary/include)
samples c | gcc -x c -std=c99 "${flags[@]}" -include sparse/sparse.h -
samples cpp | g++ -x c++ -std=c++17 "${flags[@]}" -include sparse/sparse.hpp -
echo "Open build/reference/files.html."
