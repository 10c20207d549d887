#!/usr/bin/env bash
# Usage: unpack-rocm.sh FOLDER. Puts enough of ROCm 6.4 there to compile and link with clang 19 on Debian 12, but not to
# run: the headers and runtime of Debian's unstable suite, and conda-forge's device libraries. Installs none of them.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../scripts/common.sh"

(($# == 1)) || die "Usage: $0 FOLDER"
install_missing clang-19=clang++-19 clang-tools-19=clang-offload-bundler-19 lld-19=ld.lld-19 llvm-19=llvm-objdump-19
folder=$(realpath -m "$1")
[[ ! -e $folder ]] || exit 0
has micromamba || die "This needs micromamba, for conda-forge's rocm-device-libs."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# shellcheck disable=SC2016 # That is apt's syntax.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sort -u | head -1)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >sources.list
mkdir -p lists/partial
unstable=(apt-get -qq -oDir::Etc::SourceList="$work/sources.list" -oDir::Etc::SourceParts=- -oDir::State::Lists="$work/lists"
  -oDir::Cache="$work" -oAPT::Sandbox::User=root)
"${unstable[@]}" update
"${unstable[@]}" download libamdhip64-6 libamdhip64-dev librocprim-dev libhipsparse-dev
for package in *.deb; do dpkg --extract "$package" debian; done
micromamba create --quiet --yes --no-deps --prefix conda/libs --channel conda-forge rocm-device-libs=6.4.3

mkdir -p rocm/{amdgcn,lib/cmake/hip-lang}
cp -r debian/usr/{include,share} rocm
cp -P debian/usr/lib/*/libamdhip64.so* rocm/lib
cp -rL "$(dirname "$(find conda -name ocml.bc | head -1)")" rocm/amdgcn/bitcode
cp "$root/.ci/hip-lang-config.cmake" rocm/lib/cmake/hip-lang
mkdir -p "$(dirname "$folder")"
mv rocm "$folder"
