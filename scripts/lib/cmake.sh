# shellcheck shell=bash
# Configuring and building.

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local launcher=()
  if command -v ccache >/dev/null; then launcher=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  cmake -S . -B "$1" -G Ninja --log-level=WARNING -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" "${launcher[@]}" "${@:2}" >/dev/null
}

# build FOLDER [TARGET...]
build() {
  ninja -C "$1" -j "$(nproc)" "${@:2}" >&2
}
