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

# Debian has no Jolt, so it comes from conda-forge.
have_jolt() {
  if [[ ! -d build/jolt/lib/cmake/Jolt ]] && command -v micromamba >/dev/null; then
    echo "Installing Jolt in build/jolt" >&2
    micromamba create -y -q -p "$PWD/build/jolt" --override-channels -c conda-forge jolt-physics=5.5 >&2
  fi
  [[ -d build/jolt/lib/cmake/Jolt ]]
}

suites=()
for suite in "${wanted[@]}"; do
  if [[ $suite =~ ^(motion|tick)$ ]] && ! have_jolt; then
    echo "The $suite suite is left out, because it needs Jolt 5.5. Put micromamba on the PATH and" \
      "run this again, or install conda-forge's jolt-physics with the prefix build/jolt."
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
