#!/usr/bin/env bash
# Runs the tests: ./run test [release|asan|tsan|csharp|clang|arm64] [CTEST_OPTION...]
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/cmake.sh
source scripts/lib/dotnet.sh

flavour=release
if [[ ${1:--} != -* ]]; then
  flavour=$1
  shift
fi
require_choice "$flavour" release asan tsan csharp clang arm64
install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"

folder=build/$flavour
targets=(all)
selection=()
sanitized=(-DTRIHIT_BUILD_TESTS=ON -DCMAKE_BUILD_TYPE=None "-DCMAKE_CXX_FLAGS=-Og -g1")
case $flavour in
  release)
    folder=build
    configure "$folder" -DTRIHIT_BUILD_TESTS=ON -DTRIHIT_BUILD_BENCH=OFF
    # Debian's npm brings hundreds of packages, so the Node.js example runs only where npm is.
    if command -v npm >/dev/null && [[ ! -d client/examples/node/node_modules ]]; then
      npm install --prefix client/examples/node --ignore-scripts --no-audit --no-fund >&2
    fi
    ;;
  asan)
    configure "$folder" "${sanitized[@]}" -DTRIHIT_SANITIZE=address,undefined
    export LSAN_OPTIONS="print_suppressions=0:suppressions='$PWD/tests/support/leak_suppressions.txt'"
    ;;
  tsan)
    # ThreadSanitizer cannot see into the packaged gRPC, so store_test scripts the handlers' calls.
    # The SIMD targets share all their state, so one is enough.
    configure "$folder" "${sanitized[@]}" -DTRIHIT_SANITIZE=thread \
      "-DCMAKE_CXX_FLAGS=-Og -g1 -DHWY_COMPILE_ONLY_STATIC"
    targets=(store_test engine_threads_test)
    selection=(-L 'store_test|engine_threads_test')
    ;;
  csharp)
    have_dotnet || { echo "Put dotnet 8, or micromamba to install it, on the PATH." >&2 && exit 1; }
    folder=build
    configure "$folder" -DTRIHIT_BUILD_TESTS=ON
    targets=(api_test)
    build_csharp tests/api/csharp
    build_csharp client/examples/csharp
    export CSHARP_PROGRAMS=$PWD/build/csharp/bin
    selection=(-R Csharp)
    ;;
  clang)
    install_packages "clang$CLANG_SUFFIX"
    configure "$folder" -DTRIHIT_BUILD_TESTS=ON "${CLANG_OPTIONS[@]}"
    ;;
  arm64)
    # The engine alone, under emulation. Its libraries are unpacked here, not installed.
    install_packages g++-aarch64-linux-gnu qemu-user mmdebstrap
    libraries=$PWD/build/arm64-libraries
    if [[ ! -d $libraries/usr/include/hwy ]]; then
      rm -rf "$libraries"
      mkdir -p build
      mmdebstrap --variant=extract --architectures=arm64 --skip=check/qemu \
        --include=libhwy-dev,libfmt-dev,libxxhash-dev,libutfcpp-dev,libgtest-dev,libgmock-dev,libgmp-dev,nlohmann-json3-dev \
        bookworm "$libraries"
    fi
    configure "$folder" -DTRIHIT_BUILD_TESTS=ON -DTRIHIT_ENGINE_ONLY=ON \
      --toolchain "$PWD/cmake/arm64-toolchain.cmake"
    ;;
esac
build "$folder" "${targets[@]}"
ctest --test-dir "$folder" -j "$(nproc)" --output-on-failure --no-tests=error "${selection[@]}" "$@"
