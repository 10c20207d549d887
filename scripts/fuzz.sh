#!/usr/bin/env bash
# Fuzzes the matrix file readers under ASan and UBSan. Arguments go to libFuzzer; the default is one minute.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_missing python3=python3 clang=clang++ libarchive-dev=archive.h libfmt-dev=fmt/format.h zlib1g-dev=zlib.h
[[ -d $(clang++ -print-runtime-dir) ]] || install_missing libclang-rt-dev=the-sanitizer-runtime

build=$root/build/fuzz
mkdir -p "$build/corpus"
clang++ -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I"$root/clients" \
  "$root"/clients/common/files/*.cpp "$root"/clients/tests/fuzz/*.cpp -larchive -lfmt -lz -o "$build/matrix-file-fuzzer"

printf '%%%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1.5\n3 3 -2e3\n' >"$build/corpus/seed.mtx"
printf '2, 4, 3\n0 1 3\n3 0 1\n' >"$build/corpus/seed.smtx"
printf '4 3 4\n2 1\n0 0 2\n2 0\n' >"$build/corpus/seed.bsmtx"
printf 'from,to,weight\n0,2,1.5\n# note\n1,1,2\n' >"$build/corpus/seed.edges"
printf 'title\n3 1 1 1\nrsa 2 2 2 0\n(3I2) (2I1) (1P,2E8.1)\n 1 3 3\n12\n 1.5E+00-2.0-100\n' >"$build/corpus/seed.rb"
python3 "$root/clients/tests/fuzz/binary_seeds.py" "$build/corpus"
seeds=()
[[ -z ${SPARSE_TEST_DATA:-} ]] || seeds=("$SPARSE_TEST_DATA/matrix-market")
exec "$build/matrix-file-fuzzer" -max_total_time=60 -max_len=4096 -artifact_prefix="$build/" "$@" "$build/corpus" "${seeds[@]}"
