#!/usr/bin/env bash
# Tries the .deb files, find_package and FetchContent in clean containers. Takes docker or podman.
#
# BASE_IMAGE replaces Debian's image. FetchContent gets the last commit.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/containers.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

bash scripts/package.sh
install_packages git
choose_engine "${1:-}" "$work"
git init -q --bare -b main "$work/trihit.git"
git push -q "$work/trihit.git" HEAD:refs/heads/main

for part in programs libraries; do
  # The host's network is for apt. The volume keeps compiled objects for the next run.
  "$engine" run --rm --network host -v "$PWD/build/packages:/packages:ro" \
    -v "$PWD/tests/package/in_container.sh:/test.sh:ro" -v "$work/trihit.git:/trihit.git:ro" \
    -v trihit-package-test:/root/.cache/ccache "$BASE_IMAGE" bash /test.sh "$part"
done
printf '\n== All passed, with %s\n' "$("$engine" --version)"
