#!/usr/bin/env bash
# Builds the image, then runs and checks it and the compose files. Takes docker or podman.
#
# BASE_IMAGE replaces Debian's image. With PROMETHEUS_IMAGE set, Prometheus is tested too.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/checks.sh
source scripts/lib/containers.sh

readonly MOST_MEGABYTES_ADDED=75
export IMAGE=localhost/trihit-test
work=$(mktemp -d)
project=trihit-test-$$
files=()

clean_up() {
  if ((${#files[@]})); then compose down --volumes &>/dev/null || true; fi
  remove_project "$project"
  rm -rf "$work"
}

compose() { run_compose -p "$project" "${files[@]}" "$@"; }
container_of() { "$engine" ps -aq --filter "name=${project}[-_]$1[-_]"; }
image_bytes() { "$engine" image inspect -f '{{.Size}}' "$1"; }
is_healthy() {
  if [[ $engine == podman ]]; then podman healthcheck run "$1" || return; fi
  [[ $("$engine" inspect -f '{{.State.Health.Status}}' "$1") == healthy ]]
}

# The base image has bash, but neither curl nor wget. get_from CONTAINER HOST PORT PATH
get_from() {
  # shellcheck disable=SC2016
  "$engine" exec "$1" bash -c \
    'exec 3<>"/dev/tcp/$1/$2"; printf "GET %s HTTP/1.0\r\n\r\n" "$3" >&3; cat <&3' - "${@:2}"
}

has_answered() { get_from "$1" 127.0.0.1 9341 /metrics | grep -E '^trihit_points_total.* [1-9]'; }
scrapes_three() {
  get_from "$1" prometheus 9090 '/api/v1/query?query=sum(up)' | grep -F ',"3"]'
}

# check_report JQ_CONDITION: prints the load test's report, and checks what it left on the host.
check_report() {
  local load status
  load=$(container_of load)
  status=$("$engine" wait "$load")
  "$engine" logs "$load"
  expect "the load test exits with 0" test "$status" = 0
  expect "every request is answered, and no answer is wrong" jq -e \
    ".requests.ok > 0 and .requests.failed == 0 and .verify.wrong == 0 and $1" "$REPORT_DIR/report.json"
  expect "the page is on the host, and belongs to its folder's owner" \
    test "$(stat -c %u "$REPORT_DIR/report.html")" = "$(stat -c %u "$REPORT_DIR")"
}

start_compose() {
  export REPORT_DIR
  REPORT_DIR=$(mktemp -d -p "$work")
  # Root would own the report with no effort, which would prove nothing.
  if ((EUID == 0)); then chown 1234:1234 "$REPORT_DIR"; fi
  expect "the services start" compose up -d --no-build
}

stop_compose() {
  compose down --volumes &>/dev/null
  files=()
}

test_image() {
  step "The image"
  build_image "$IMAGE"
  local added=$((($(image_bytes "$IMAGE") - $(image_bytes "$BASE_IMAGE")) / 1000000))
  expect "it adds $added MB to its base" test "$added" -le "$MOST_MEGABYTES_ADDED"
  local run=("$engine" run --network none) name=$project-alone
  expect "it runs as user 10001" test "$("${run[@]}" --rm "$IMAGE" id -u)" = 10001
  expect "it will not serve strangers unasked" refuses --allow-anonymous timeout 20 "${run[@]}" --rm "$IMAGE"
  "${run[@]}" -d --name "$name" "$IMAGE" trihitd --allow-anonymous >/dev/null
  expect "it turns healthy" eventually is_healthy "$name"
  expect "it listens on IPv6 too" "$engine" exec "$name" trihit health --server '[::1]'
  expect "it takes the sample" "$engine" exec "$name" trihit put /usr/share/trihit/keep.obj
  expect "it plots with no complaint about fonts" \
    test -z "$("$engine" exec "$name" trihit plot keep -o /tmp/keep.png 2>&1 >/dev/null)"
  "$engine" stop "$name" >/dev/null
  expect "it stops cleanly" test "$("$engine" inspect -f '{{.State.ExitCode}}' "$name")" = 0
  "$engine" start "$name" >/dev/null
  expect "its volume keeps the mesh" eventually "$engine" exec "$name" trihit info keep
  "$engine" rm -fv "$name" >/dev/null
}

test_one_server() {
  step "One server, with the sample"
  files=(-f docker/compose.yaml)
  start_compose
  check_report '.mesh.triangles > 1000'
  expect "no port is published" test -z "$("$engine" port "$(container_of server)")"
  stop_compose

  step "One server, with a mesh of the user's"
  printf 'v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n' >"$work/my level.obj"
  chmod a+rx "$work"
  files=(-f docker/compose.yaml)
  MESH_DIR=$work MESH="my level.obj" LOAD_FLAGS="--duration 1s --verify" start_compose
  check_report '.mesh.triangles == 1'
  stop_compose
}

test_replicas() {
  step "Three replicas"
  files=(-f docker/compose.replicas.yaml)
  if [[ -n ${PROMETHEUS_IMAGE:-} ]]; then files+=(-f docker/compose.prometheus.yaml); fi
  # Empty ports are chosen by the engine.
  PORT_1='' PORT_2='' PORT_3='' PROMETHEUS_PORT='' start_compose
  check_report '.server.replicas == 3'
  local number replica
  for number in 1 2 3; do
    replica=$(container_of "replica-$number")
    expect "replica $number did some of the work" has_answered "$replica"
    expect "it is published on loopback alone" \
      test "$("$engine" port "$replica" 7341 | cut -d: -f1)" = 127.0.0.1
    expect "it refuses changes" refuses read-only "$engine" exec "$replica" trihit rm level
  done
  if [[ -n ${PROMETHEUS_IMAGE:-} ]]; then
    expect "Prometheus scrapes all three" eventually scrapes_three "$replica"
  fi
  stop_compose
}

install_packages jq
choose_engine "${1:-}" "$work"
trap clean_up EXIT
test_image
test_one_server
test_replicas
step "All passed, with $("$engine" --version)"
