# shellcheck shell=bash
# What differs between Docker and podman. Needs packages.sh.

PODMAN_PACKAGES=(podman runc netavark aardvark-dns iptables podman-compose)
OFFICIAL_BASE_IMAGE=debian:bookworm-slim
HOMEMADE_BASE_IMAGE=localhost/trihit-base:bookworm

# choose_engine ENGINE SCRATCH_FOLDER, where ENGINE is docker, podman, or empty for whichever works.
# Sets $engine, and BASE_IMAGE to a Debian 12 image unless it is set.
choose_engine() {
  engine=$1
  if [[ -z $engine ]]; then
    if docker info &>/dev/null; then engine=docker; else engine=podman; fi
  fi
  case $engine in
    docker) ;;
    podman) set_up_podman "$2" ;;
    *)
      printf 'The engine is docker or podman, not %q.\n' "$engine" >&2
      exit 2
      ;;
  esac
  if [[ -z ${BASE_IMAGE:-} ]]; then find_base_image "$2"; fi
  export BASE_IMAGE
}

# These settings also work inside another container, where podman's defaults do not.
set_up_podman() {
  install_packages "${PODMAN_PACKAGES[@]}"
  # Podman leaves the timing of health checks to systemd, so here they run only when asked for.
  export DISABLE_HC_SYSTEMD=true
  export CONTAINERS_CONF=$1/containers.conf
  cat >"$CONTAINERS_CONF" <<'END'
[engine]
runtime = "runc"
[containers]
default_ulimits = ["nofile=4096:4096", "nproc=1024:1024"]
[network]
network_backend = "netavark"
END
}

find_base_image() {
  for BASE_IMAGE in "$OFFICIAL_BASE_IMAGE" "$HOMEMADE_BASE_IMAGE"; do
    if "$engine" image inspect "$BASE_IMAGE" &>/dev/null; then return; fi
  done
  BASE_IMAGE=$OFFICIAL_BASE_IMAGE
  "$engine" pull "$BASE_IMAGE" || make_base_image "$1"
}

# For where no image registry is in reach.
make_base_image() {
  BASE_IMAGE=$HOMEMADE_BASE_IMAGE
  install_packages mmdebstrap
  mmdebstrap --variant=minbase bookworm "$1/base.tar"
  "$engine" import "$1/base.tar" "$BASE_IMAGE"
}

# build_image TAG builds docker/Dockerfile.
build_image() {
  local options=()
  # Podman's own image format has no health check.
  if [[ $engine == podman ]]; then options=(--format docker --layers --network host --pull=never); fi
  "$engine" build "${options[@]}" --build-arg "BASE=$BASE_IMAGE" -f docker/Dockerfile -t "$1" .
}

run_compose() {
  if [[ $engine == docker ]]; then docker compose "$@"; else podman-compose "$@"; fi
}

# Removes whatever is left of containers, volumes and networks whose names start with $1.
remove_project() {
  "$engine" ps -aq --filter "name=^$1[-_]" | xargs -r "$engine" rm -fv >/dev/null
  local kind
  for kind in volume network; do
    "$engine" "$kind" ls -q --filter "name=^$1_" | xargs -r "$engine" "$kind" rm >/dev/null
  done
}
