#!/usr/bin/env bash
# Checks format, includes, scripts, the contract and, with clang-tidy, all C++: ./run lint [PATH_REGEX]
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/cmake.sh
source scripts/lib/peers.sh

install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" "${BENCH_PACKAGES[@]}" "${LINT_PACKAGES[@]}"

# Runs a command on the files that match the patterns before --, committed or not.
on_files() {
  local patterns=()
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0 "${@:2}"
}

on_files '*.c' '*.cc' '*.h' -- "clang-format$CLANG_SUFFIX" --dry-run --Werror
on_files '*.cc' '*.h' -- python3 scripts/lib/check_includes.py
on_files '*.sh' run .ci/run -- shellcheck -x
on_files '*.py' ':!tests/data' -- flake8 --max-line-length 120
on_files '*.py' ':!tests' -- mypy

if command -v buf >/dev/null; then
  buf lint proto
  buf breaking proto --against tests/data/released-contract.binpb
else
  echo "buf is not installed, so the contract is not checked." >&2
fi

have_peers || echo "Jolt and Embree 4 are missing, so tests/bench/motion is not checked." >&2
configure build -DTRIHIT_BUILD_TESTS=ON -DTRIHIT_BUILD_BENCH=ON
# For their generated headers.
build build trihit_stubs trihit_standard_messages
python3 scripts/lib/tidy.py "clang-tidy$CLANG_SUFFIX" build "${1:-}"
echo "Lint found nothing."
