# shellcheck shell=bash
# Configuring and building.

# configure FOLDER [CMAKE_OPTION...]. Each target is compiled as one unit, so that gRPC's headers are
# read once; CMAKE_UNITY_BUILD=OFF suits small edits better. TRIHIT_WERROR=ON fails on warnings.
configure() {
  local launcher=()
  if command -v ccache >/dev/null; then launcher=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  cmake -S . -B "$1" -G Ninja --log-level=WARNING -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    -DCMAKE_UNITY_BUILD="${CMAKE_UNITY_BUILD:-ON}" -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
    -DTRIHIT_WERROR="${TRIHIT_WERROR:-OFF}" -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
    "${launcher[@]}" "${@:2}" >/dev/null
}

# build FOLDER [TARGET...]
build() {
  ninja -C "$1" -j "$(nproc)" "${@:2}" >&2
}

# Fails unless $1 is one of the other arguments.
require_choice() {
  local choice
  for choice in "${@:2}"; do
    if [[ $1 == "$choice" ]]; then return; fi
  done
  printf './run: %q is not one of: %s\n' "$1" "${*:2}" >&2
  exit 2
}
