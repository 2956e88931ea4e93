#!/usr/bin/env bash
# Runs as root in a new Debian 12 container, for scripts/package-test.sh. Takes `programs`, `languages`
# or `libraries`. /packages holds the .deb files, /trihit.git the sources, and /dotnet the .NET SDK.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive
# A fixed path, so that a second run finds its objects in the cache.
mkdir /work
cd /work

step() { printf '\n== %s\n' "$1"; }
fail() {
  echo "FAILED: $1" >&2
  exit 1
}

# Shows a command's output only if it fails.
quietly() { "$@" &>output || { cat output >&2; fail "$*"; }; }

# expect REGEX COMMAND...
expect() {
  quietly "${@:2}"
  grep -Eq "$1" output || { cat output >&2; fail "${*:2} does not print $1"; }
  echo "ok: ${*:2}"
}

refuses() { ! "$@"; }
add_packages() { quietly apt-get install -y --no-install-recommends "$@"; }

# Sets TRIHIT_SERVER. The server ends with the container.
start_server() {
  read -r _ _ TRIHIT_SERVER < <(exec trihitd --listen 127.0.0.1:0 --log-level warn)
  export TRIHIT_SERVER
}

# What bash offers for the words typed so far.
# shellcheck disable=SC2016
completions() {
  bash -c 'source /usr/share/bash-completion/bash_completion; __load_completion trihit
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*" COMP_POINT=${#COMP_LINE}
    "$(complete -p trihit | grep -Po "(?<=-F )\S+")" trihit "${@: -1}" "${@: -2:1}"
    echo "${COMPREPLY[@]}"' - "$@"
}

test_programs() {
  step "The programs, from their .deb"
  add_packages /packages/trihit_*.deb
  local version program
  version=$(dpkg-query -W -f '${Version}' trihit)
  for program in trihitd trihit trihit-load; do expect " $version\$" "$program" --version; done
  start_server
  expect keep trihit put /usr/share/trihit/keep.obj
  expect hit trihit ground keep --step-up 0.4 -10,0.2,5
  expect '^Wrote keep.png' trihit plot keep -o keep.png
  expect p99 trihit-load --mesh keep --kind ground --clients 1 --duration 1s

  step "Completion and the systemd unit"
  add_packages bash-completion systemd
  expect '^ground$' completions trihit grou
  expect '^keep$' completions trihit ground ke
  quietly systemd-analyze verify trihitd.service
  [[ ! -s output ]] || fail "systemd objects to the unit: $(<output)"
  expect multi-user.target systemctl enable trihitd
  quietly apt-get purge -y trihit
  [[ ! -e /usr/bin/trihitd && ! -e /usr/share/trihit ]] || fail "the purge left files"
}

test_languages() {
  local examples=/usr/share/trihit/examples moved='^move: x = 1.58, at a wall$'
  add_packages /packages/*.deb gcc libc6-dev pkg-config
  start_server

  step "C, with pkg-config and with CMake"
  # shellcheck disable=SC2046
  quietly gcc -std=c99 -Wall -Werror $examples/c/tick.c $(pkg-config --cflags --libs trihit) -o tick
  expect "$moved" ./tick "$TRIHIT_SERVER"
  expect '^the server answered$' ./tick "$TRIHIT_SERVER"
  add_packages cmake make
  quietly cmake -S $examples/c -B c
  quietly cmake --build c
  expect "$moved" c/tick "$TRIHIT_SERVER"

  step "C#"
  export DOTNET_ROOT=/dotnet DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  quietly /dotnet/dotnet build $examples/csharp --artifacts-path csharp
  expect "$moved" csharp/bin/Server/debug/Server "$TRIHIT_SERVER"
  expect 'server answered [1-9]' csharp/bin/Server/debug/Server "$TRIHIT_SERVER"

  step "Python, from a wheel and from git, with no compiler"
  quietly apt-get purge -y --autoremove gcc
  add_packages git python3-venv python3-setuptools python3-wheel python3-grpcio python3-numpy python3-protobuf
  git config --global --add safe.directory '*'
  quietly git clone /trihit.git checkout
  quietly python3 -m venv --system-site-packages venv
  local offline=(--no-index --no-build-isolation) source
  quietly venv/bin/pip wheel "${offline[@]}" --no-deps checkout/client/python
  for source in trihit-*-py3-none-any.whl 'git+file:///trihit.git#subdirectory=client/python'; do
    quietly venv/bin/pip install "${offline[@]}" "$source"
    expect "$moved" venv/bin/python $examples/python/tick.py "$TRIHIT_SERVER"
    quietly venv/bin/pip uninstall -y trihit
  done
}

# configure PROJECT [CMAKE_OPTION...], into a new build/.
configure() {
  rm -rf build
  cmake -S "checkout/$1" -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "${@:2}"
}

build() {
  quietly configure "$@"
  quietly ninja -C build -j "$(nproc)"
}

fetch_and_build() {
  build tests/package/consumer -DGIT_URL=file:///trihit.git "$@"
  expect '^CMAKE_BUILD_TYPE:STRING=$' cat build/CMakeCache.txt
  # Beside CMake's own, the only flags are include paths and the language standard.
  local flags
  flags=$(grep -E '"command".*/with_\w+\.cc' build/compile_commands.json | grep -Eo ' -\S+')
  if grep -Ev '^ -(I.*/include|std=gnu\+\+20|o|c)$' <<<"$flags"; then fail "trihit imposes flags"; fi
  if grep 'trihit-src/tests/' build/build.ninja; then fail "trihit's tests are built"; fi
  quietly cmake --install build --prefix installed
  [[ $(find installed -type f) == installed/bin/consumer ]] || fail "trihit installs itself"
}

test_libraries() {
  add_packages g++ cmake ninja-build git ccache
  git config --global --add safe.directory '*'
  quietly git clone /trihit.git checkout

  step "FetchContent: the engine, with no gRPC or protobuf installed"
  add_packages libfmt-dev libhwy-dev libxxhash-dev libutfcpp-dev
  fetch_and_build -DCOMPONENT=engine -DTRIHIT_ENGINE_ONLY=ON
  expect '^2$' build/consumer

  step "find_package: the same"
  quietly apt-get purge -y libxxhash-dev libutfcpp-dev
  add_packages /packages/libtrihit-dev_*.deb
  if dpkg-query -W | grep -E 'grpc|protobuf'; then fail "gRPC or protobuf is installed"; fi
  build tests/package/consumer -DCOMPONENT=engine
  expect '^2$' build/consumer
  expect 'needs Protobuf' refuses configure tests/package/consumer -DCOMPONENT=client

  step "find_package: the example game, with what libtrihit-dev recommends"
  local recommended
  IFS=', ' read -ra recommended <<<"$(dpkg-query -W -f '${Recommends}' libtrihit-dev)"
  add_packages /packages/{trihit,libtrihit1}_*.deb "${recommended[@]}"
  start_server
  build client/examples
  expect 'by the server +[1-9]' build/game /usr/share/trihit/keep.obj "$TRIHIT_SERVER" 120

  step "FetchContent: the client"
  add_packages protobuf-compiler protobuf-compiler-grpc libfast-float-dev nlohmann-json3-dev \
    libxxhash-dev libutfcpp-dev
  fetch_and_build -DCOMPONENT=client
  expect '^2$' build/consumer "$TRIHIT_SERVER"
}

quietly apt-get update
"test_$1"
