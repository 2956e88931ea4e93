#!/usr/bin/env bash
# Measures against Embree, Jolt and others: ./run bench [SUITE [--table NAME]] [MESH_FILE[:UNITS_A_METRE]...]
# The suites are engine, service, motion, tick, isolation and formats. Without one, the first four run.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/cmake.sh

wanted=(engine service motion tick)
if [[ ${1:-} =~ ^(engine|service|motion|tick|isolation|formats)$ ]]; then
  wanted=("$1")
  shift
fi
install_packages "${BUILD_PACKAGES[@]}" "${BENCH_PACKAGES[@]}"

peers_installed() { [[ -d build/peers/include/Jolt && -d build/peers/include/embree4 ]]; }

# Debian has neither Jolt nor Embree 4, so they come from conda-forge.
have_peers() {
  if ! peers_installed && command -v micromamba >/dev/null; then
    echo "Installing Jolt and Embree 4 in build/peers" >&2
    micromamba create -y -q -p "$PWD/build/peers" --override-channels -c conda-forge \
      jolt-physics=5.5 embree=4.4 >&2
    # Embree brings a zlib, which would hide the one that gRPC was built with.
    rm -f build/peers/lib/libz.so*
  fi
  peers_installed
}

suites=()
for suite in "${wanted[@]}"; do
  if [[ $suite =~ ^(motion|tick)$ ]] && ! have_peers; then
    echo "The $suite suite is left out, because it needs Jolt 5.5 and Embree 4.4. Put micromamba on" \
      "the PATH and run this again, or install conda-forge's jolt-physics and embree with the" \
      "prefix build/peers."
  else
    suites+=("$suite")
  fi
done
((${#suites[@]})) || exit 1

configure build -DTRIHIT_BUILD_BENCH=ON
build build "${suites[@]/#/bench_}"

echo "Machine: $(lscpu | sed -n 's/^Model name: *//p'), $(nproc) cores"
programs=$PWD/build/bin
cd "$CALLERS_FOLDER"
for suite in "${suites[@]}"; do
  echo
  "$programs/bench_$suite" "$@"
done
