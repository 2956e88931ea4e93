#!/usr/bin/env bash
# Fuzzes one target of tests/fuzz: ./run fuzz TARGET [SECONDS]
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/cmake.sh

corpora=(tests/fuzz/*/corpus/*)
target=${1:-}
require_choice "$target" "${corpora[@]##*/}"
install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" "${FUZZ_PACKAGES[@]}"
configure build/fuzz "${CLANG_OPTIONS[@]}" \
  -DCMAKE_BUILD_TYPE=None "-DCMAKE_CXX_FLAGS=-O1 -g1" -DTRIHIT_BUILD_FUZZ=ON -DTRIHIT_SANITIZE=address,undefined
build build/fuzz "fuzz_$target"

# New inputs go to the first folder, so the committed corpus stays small.
found=build/fuzz/found/$target
mkdir -p "$found"
"build/fuzz/bin/fuzz_$target" -max_total_time="${2:-600}" -timeout=60 -artifact_prefix=build/fuzz/ \
  "$found" tests/fuzz/*/corpus/"$target"
