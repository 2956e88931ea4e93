#!/usr/bin/env bash
# Builds trihitd, trihit and trihit-load into build/bin/, and libtrihit.so into build/lib/.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/cmake.sh

install_packages "${BUILD_PACKAGES[@]}"
configure build
build build trihitd trihit trihit-load trihit_c
