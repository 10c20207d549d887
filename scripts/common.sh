# shellcheck shell=bash disable=SC2191
# What bench.sh and test.sh share: choosing a target, installing what it needs, and building it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PATH=$PATH:/usr/local/cuda/bin:${ROCM_PATH:-/opt/rocm}/bin

die() {
  printf '%s\n' "$@" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }
has_nvidia_gpu() { has nvidia-smi && [[ $(nvidia-smi -L 2>/dev/null) == *'GPU '* ]]; }
# Such as "gfx1100;gfx942". gfx000 is the CPU.
amd_cards() { { rocm_agent_enumerator 2>/dev/null || true; } | sed /^gfx000/d | sort -u | paste -sd';'; }
has_amd_gpu() { [[ -n $(amd_cards) ]]; }

# SPARSE_TARGET, or else the kind of GPU that is here, or else the host target.
choose_target() {
  if [[ -n ${SPARSE_TARGET:-} ]]; then
    target=$SPARSE_TARGET
  elif has_nvidia_gpu; then
    target=cuda
  elif has_amd_gpu; then
    target=hip
  else
    target=host
    echo "No GPU found, so the kernels will run on the CPU. Set SPARSE_TARGET to choose another target." >&2
  fi
  [[ $target =~ ^(cuda|hip|host|sanitize)$ ]] || die "SPARSE_TARGET is '$target', not cuda, hip, host or sanitize."
  build=$root/build/$target
}

# Whether a program is on the PATH, or a header is where CMake will find it.
is_present() {
  [[ $1 == *.h* ]] || { has "$1"; return; }
  local prefix prefixes
  IFS=':;' read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}:/usr:/usr/local:${ROCM_PATH:-/opt/rocm}"
  for prefix in "${prefixes[@]}"; do
    [[ -n $prefix ]] && [[ -e $prefix/include/$1 || -e $prefix/usr/include/$1 ]] && return
  done
  return 1
}

# Takes PACKAGE=PROGRAM or PACKAGE=HEADER pairs, and installs the Debian packages whose file is missing.
install_missing() {
  local need missing=() sudo=()
  for need; do is_present "${need#*=}" || missing+=("${need%%=*}"); done
  ((${#missing[@]} > 0)) || return 0
  has apt-get || die "Install these Debian packages, or this system's equivalents: ${missing[*]}"
  echo "Installing missing packages: ${missing[*]}" >&2
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq >&2 || die "Could not fetch the package lists, to install: ${missing[*]}"
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
    die "Could not install: ${missing[*]}"
}

# Takes further pairs for install_missing.
install_for_target() {
  local needs=("$@" g++=g++ cmake=cmake ninja-build=ninja libarchive-dev=archive.h libcli11-dev=CLI/CLI.hpp
    libfmt-dev=fmt/format.h nlohmann-json3-dev=nlohmann/json.hpp zlib1g-dev=zlib.h)
  case $target in
    cuda)
      has "${CUDACXX:-nvcc}" || die "The cuda target needs nvcc, which is not on the PATH." \
        "Install the CUDA Toolkit, 12.8 or later (NVIDIA's package cuda-toolkit), or set SPARSE_TARGET=host."
      ;;
    hip)
      { is_present hip/hip_runtime.h && is_present rocprim/rocprim.hpp; } || die "The hip target needs ROCm 6 or later." \
        "Install AMD's packages rocm-hip-runtime-dev and rocprim-dev, or set ROCM_PATH, or SPARSE_TARGET=host."
      ;;
    *) needs+=(libboost-context-dev=boost/context/fiber.hpp) ;;
  esac
  install_missing "${needs[@]}"
}

# Takes what to build, then options for CMake. SPARSE_CMAKE_OPTIONS adds more.
build_target() {
  local what=$1 options
  shift
  read -ra options <<<"${SPARSE_CMAKE_OPTIONS:-}"
  if [[ $target == cuda && -z ${CUDAARCHS:-} ]] && has_nvidia_gpu; then
    options=(-DCMAKE_CUDA_ARCHITECTURES=native "${options[@]}")
  elif [[ $target == hip ]] && has_amd_gpu; then
    options=(-DCMAKE_HIP_ARCHITECTURES="$(amd_cards)" "${options[@]}")
  fi
  echo "Building the $target target in $build" >&2
  cmake -S "$root" --preset "$target" --log-level=WARNING "$@" "${options[@]}" >&2
  cmake --build "$build" --parallel "$(nproc)" --target "$what" >&2
}
