#!/usr/bin/env bash
# Changes the levels in an S3 bucket while replicas follow it under load. Needs rclone and SeaweedFS.
#
# Both come from conda-forge unless they are on the PATH. Everything runs on loopback, on the ports
# from FIRST_PORT to 9 above it.
set -euo pipefail
source scripts/lib/packages.sh
source scripts/lib/checks.sh

PATH=$PWD/build/bin:$PATH:$PWD/build/fleet-tools/bin
if ! command -v rclone >/dev/null || ! command -v weed >/dev/null; then
  micromamba create -y -q -p "$PWD/build/fleet-tools" --override-channels -c conda-forge rclone seaweedfs
fi
install_packages jq
bash scripts/build.sh

work=$(mktemp -d)
port=${FIRST_PORT:-17400}
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT

# in_background LOG_NAME COMMAND...
in_background() {
  "${@:2}" &>"$work/$1.log" &
  started+=($!)
}

export RCLONE_CONFIG=/dev/null RCLONE_S3_PROVIDER=SeaweedFS SOURCE=:s3:levels SYNC_SECONDS=1
export RCLONE_S3_ENDPOINT=http://127.0.0.1:$((port + 3))
export RCLONE_S3_ACCESS_KEY_ID=test RCLONE_S3_SECRET_ACCESS_KEY=test-secret
addresses=("127.0.0.1:$((port + 8))" "127.0.0.1:$((port + 9))")
export TRIHIT_SERVER=${addresses[0]},${addresses[1]}

start_replica() {
  mkdir "$work/$1"
  in_background "replica-$1" trihitd --listen "${addresses[$1]}" --data-dir "$work/$1/meshes" \
    --read-only --follow 200ms --threads 1
  DATA=$work/$1 in_background "sync-$1" sh docker/kubernetes-s3/sync-meshes.sh
}

# publish NAME [BAKE_FLAG...] prints the version.
publish() {
  trihit bake samples/keep.obj --name "$1" -o "$work/baked" --format json "${@:2}" | jq -r '.. | .version? // empty'
  rclone copy "$work/baked/$1.trimesh" "$SOURCE"
}

# fleet_has NAME=VERSION...: every replica has exactly these.
fleet_has() {
  trihit status --fail-on-difference >/dev/null &&
    [[ $(trihit list --format csv | tail -n +2 | cut -d, -f1,2 | tr , = | xargs) == "$*" ]]
}

step "A bucket, and one replica"
AWS_ACCESS_KEY_ID=$RCLONE_S3_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY=$RCLONE_S3_SECRET_ACCESS_KEY \
  in_background s3 weed server -dir "$work" -ip 127.0.0.1 -ip.bind 127.0.0.1 -s3 \
  -master.port "$port" -volume.port $((port + 1)) -filer.port $((port + 2)) -s3.port $((port + 3)) \
  -master.volumeSizeLimitMB 64 -master.telemetry=false -s3.port.iceberg 0 -volume.preStopSeconds 0
start_replica 0
expect "the bucket is made" eventually rclone mkdir "$SOURCE" --retries 1 --low-level-retries 1
expect "the replica is not ready while the bucket is empty" refuses "" trihit health --server "${addresses[0]}"
goes=$(publish goes --scale 3)
replaced=$(publish replaced)
stays=$(publish stays)
expect "it loads all three" eventually trihit info stays --server "${addresses[0]}"

step "Under load"
loads=()
for level in stays replaced; do
  in_background "load-$level" trihit-load --mesh "$level" --kind ground,raycast --clients 4 --points 200 \
    --timeout 2s --warmup 0s --duration 2m --json "$work/$level.json"
  loads+=($!)
done
start_replica 1
expect "a new replica joins" eventually fleet_has "goes=$goes" "replaced=$replaced" "stays=$stays"
replaced=$(publish replaced --scale 1.5)
expect "a level is replaced" eventually fleet_has "goes=$goes" "replaced=$replaced" "stays=$stays"
rclone delete "$SOURCE/goes.trimesh"
expect "another is removed" eventually fleet_has "replaced=$replaced" "stays=$stays"
kill -INT "${loads[@]}"
wait "${loads[@]}" || true
for level in stays replaced; do
  expect "none of the $(jq .requests.planned "$work/$level.json") requests for \"$level\" failed" \
    jq -e '.requests.ok > 0 and .requests.failed == 0' "$work/$level.json"
done
step "All passed"
