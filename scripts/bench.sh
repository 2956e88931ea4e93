#!/usr/bin/env bash
# Measures against Embree, Jolt and others: ./run bench [SUITE [--table NAME]] [MESH_FILE[:UNITS_A_METRE]...]
# The suites are engine, service, motion, tick, isolation, languages and formats. Without one, all but the last run.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/cmake.sh
source scripts/lib/dotnet.sh
source scripts/lib/peers.sh

wanted=(engine service motion tick isolation languages)
if [[ ${1:-} =~ ^(engine|service|motion|tick|isolation|languages|formats)$ ]]; then
  wanted=("$1")
  shift
fi
install_packages "${BUILD_PACKAGES[@]}" "${BENCH_PACKAGES[@]}"

suites=("${wanted[@]}")
if ! have_peers; then
  echo "Jolt 5.5 and Embree 4.4 are missing, so the system's Embree stands in, and the motion and tick" \
    "suites are left out. Put micromamba on the PATH and run this again, or install conda-forge's" \
    "jolt-physics and embree with the prefix build/peers."
  mapfile -t suites < <(printf '%s\n' "${wanted[@]}" | grep -vx -e motion -e tick)
fi
((${#suites[@]})) || exit 1

configure build -DTRIHIT_BUILD_BENCH=ON
build build "${suites[@]/#/bench_}"
if [[ ${suites[*]} == *languages* ]] && have_dotnet; then
  build_csharp tests/api/csharp
  export CSHARP_PROGRAMS=$PWD/build/csharp/bin
fi

echo "Machine: $(lscpu | sed -n 's/^Model name: *//p'), $(nproc) cores"
programs=$PWD/build/bin
cd "$CALLERS_FOLDER"
for suite in "${suites[@]}"; do
  echo
  "$programs/bench_$suite" "$@"
done
