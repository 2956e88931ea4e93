#!/usr/bin/env bash
# Builds the Debian packages trihit, libtrihit1 and libtrihit-dev into build/packages/.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/cmake.sh

install_packages "${BUILD_PACKAGES[@]}" dpkg-dev file
configure build
build build trihitd trihit trihit-load trihit_c
rm -rf build/packages
cpack --config build/CPackConfig.cmake >&2
rm -r build/packages/_CPack_Packages
ls build/packages/*.deb
