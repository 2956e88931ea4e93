#!/usr/bin/env bash
# Measures against Embree and other peers: ./run bench [SUITE [--table NAME]] [MESH_FILE...]
# The suites are engine, service, isolation and formats. Without one, the first two run.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/cmake.sh

suites=(engine service)
if [[ ${1:-} =~ ^(engine|service|isolation|formats)$ ]]; then
  suites=("$1")
  shift
fi
install_packages "${BUILD_PACKAGES[@]}" "${BENCH_PACKAGES[@]}"
configure build -DTRIHIT_BUILD_BENCH=ON
build build "${suites[@]/#/bench_}"

echo "Machine: $(lscpu | sed -n 's/^Model name: *//p'), $(nproc) cores"
programs=$PWD/build/bin
cd "$CALLERS_FOLDER"
for suite in "${suites[@]}"; do
  echo
  "$programs/bench_$suite" "$@"
done
