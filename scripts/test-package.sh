#!/usr/bin/env bash
# Packages the host target, then builds and runs the examples as a project of their own in each way that users can.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

SPARSE_TARGET=host choose_target
install_for_target pkgconf=pkg-config dpkg-dev=dpkg-shlibdeps file=file
build_target all
work=$root/build/package
examples=$root/clients/examples
rm -rf "$work"

# Takes a name, then options for CMake.
test_examples() {
  cmake -S "$examples" -B "$work/$1" -G Ninja --log-level=WARNING -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON "${@:2}"
  cmake --build "$work/$1" --parallel "$(nproc)"
  ctest --test-dir "$work/$1" --output-on-failure --no-tests=error
}

cmake --install "$build" --prefix "$work/installed" >/dev/null
mv "$work/installed" "$work/moved"
CXX=false test_examples found -DCMAKE_PREFIX_PATH="$work/moved"

# The examples of 0.1.0 must build unchanged. A clone without that commit has none to try.
first_release=fd193d2
if git -C "$root" cat-file -e "$first_release^{commit}" 2>/dev/null; then
  old=$work/first-release
  git -C "$root" archive --prefix=first-release/ "$first_release" clients/{examples,common} | tar -C "$work" -x
  examples=$old/clients/examples test_examples unchanged -DCMAKE_PREFIX_PATH="$work/moved"
  c++ -std=c++20 -fsyntax-only -I"$work/moved/include" -I"$old/clients" "$old"/clients/examples/*.cpp
else
  echo "This clone lacks $first_release, so the examples of 0.1.0 were not tried."
fi

cpack --config "$build/CPackConfig.cmake" -B "$work"
tar -tf "$work"/*.tar.gz | grep /sparse-config.cmake
dpkg --extract "$work"/*.deb "$work/deb"
PKG_CONFIG_PATH=$(find "$work/deb" -name pkgconfig)
export PKG_CONFIG_PATH
read -ra flags < <(pkg-config --cflags --libs sparse)
cc -DEXAMPLE_HOST "$examples/spmv.c" "${flags[@]}" -o "$work/spmv"
[[ $(LD_LIBRARY_PATH=$PKG_CONFIG_PATH/.. "$work/spmv") == 'y = 7 0 22' ]]

# This fetches the last commit, not the working tree. None of the clients' packages may be needed.
test_examples fetched -DSPARSE_GIT_URL="file://$root" -DSPARSE_GIT_TAG="$(git -C "$root" rev-parse HEAD)" \
  -DSPARSE_TARGET=host -DCMAKE_DISABLE_FIND_PACKAGE_{CLI11,fmt,GTest,LibArchive,nlohmann_json,ZLIB}=ON --no-warn-unused-cli
