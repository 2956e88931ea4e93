# shellcheck shell=bash disable=SC2034
# The Debian packages that each command needs, and how they get installed.

BUILD_PACKAGES=(g++ cmake ninja-build pkg-config libgrpc++-dev libprotobuf-dev protobuf-compiler
  protobuf-compiler-grpc libssl-dev libspdlog-dev libfmt-dev libhwy-dev libcli11-dev libxxhash-dev
  prometheus-cpp-dev libtinygltf-dev nlohmann-json3-dev libpng-dev libfast-float-dev libutfcpp-dev
  libabsl-dev libboost-context-dev libcpp-httplib-dev libcairo2-dev fonts-dejavu-core libdraco-dev
  libmeshoptimizer-dev)
TEST_PACKAGES=(libgtest-dev libgmock-dev libgmp-dev openssl haproxy python3-grpcio python3-numpy
  python3-protobuf)
BENCH_PACKAGES=(libgtest-dev libgmock-dev libgmp-dev libembree-dev libcgal-dev
  libtinyobjloader-dev python3-grpcio python3-numpy python3-protobuf)
# Debian 12's usual clang is too old. Later systems have no clang 16, and use their own.
CLANG_SUFFIX=
if grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then CLANG_SUFFIX=-16; fi
CLANG_OPTIONS=("-DCMAKE_C_COMPILER=clang$CLANG_SUFFIX" "-DCMAKE_CXX_COMPILER=clang++$CLANG_SUFFIX")
FUZZ_PACKAGES=("clang$CLANG_SUFFIX" "libclang-rt$CLANG_SUFFIX-dev")
LINT_PACKAGES=(git "clang-format$CLANG_SUFFIX" "clang-tidy$CLANG_SUFFIX" shellcheck mypy flake8)

# Installs those of the named packages that are missing. Off Debian, only says what is needed.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so nothing is installed. It needs your system's equals of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
