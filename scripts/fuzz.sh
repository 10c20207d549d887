#!/usr/bin/env bash
# Fuzzes the matrix file readers under ASan and UBSan. Arguments go to libFuzzer; the default is one minute.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_missing clang=clang++ libarchive-dev=archive.h libfmt-dev=fmt/format.h zlib1g-dev=zlib.h
[[ -d $(clang++ -print-runtime-dir) ]] || install_missing libclang-rt-dev=the-sanitizer-runtime

build=$root/build/fuzz
mkdir -p "$build/corpus"
clang++ -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I"$root/clients" \
  "$root"/clients/common/files/*.cpp "$root"/clients/tests/fuzz/*.cpp -larchive -lfmt -lz -o "$build/matrix-file-fuzzer"

printf '%%%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1.5\n3 3 -2e3\n' >"$build/corpus/seed.mtx"
printf '2, 4, 3\n0 1 3\n3 0 1\n' >"$build/corpus/seed.smtx"
seeds=()
[[ -z ${SPARSE_TEST_DATA:-} ]] || seeds=("$SPARSE_TEST_DATA/matrix-market")
exec "$build/matrix-file-fuzzer" -max_total_time=60 -max_len=4096 -artifact_prefix="$build/" "$@" "$build/corpus" "${seeds[@]}"
