#!/usr/bin/env bash
# Tries the .deb files, find_package, FetchContent, C, C# and Python in clean containers. Takes docker or podman.
#
# BASE_IMAGE replaces Debian's image. FetchContent gets the last commit.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/containers.sh
source scripts/lib/dotnet.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

bash scripts/package.sh
install_packages git
have_dotnet || { echo "Put dotnet 8, or micromamba to install it, on the PATH." >&2 && exit 1; }
choose_engine "${1:-}" "$work"
git init -q --bare -b main "$work/trihit.git"
git push -q "$work/trihit.git" HEAD:refs/heads/main

for part in programs languages libraries; do
  # The host's network is for apt. The volume keeps compiled objects for the next run.
  "$engine" run --rm --network host -v "$PWD/build/packages:/packages:ro" \
    -v "$PWD/tests/package/in_container.sh:/test.sh:ro" -v "$work/trihit.git:/trihit.git:ro" \
    -v "$(dirname "$(realpath "$(command -v dotnet)")"):/dotnet:ro" \
    -v trihit-package-test:/root/.cache/ccache "$BASE_IMAGE" bash /test.sh "$part"
done
printf '\n== All passed, with %s\n' "$("$engine" --version)"
