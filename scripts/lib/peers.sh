# shellcheck shell=bash
# The benchmarks' peers. Debian has neither Jolt nor Embree 4, so they come from conda-forge.

peers_installed() { [[ -d build/peers/include/Jolt && -d build/peers/include/embree4 ]]; }

# Installs them if it can, and fails if they are still missing.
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
