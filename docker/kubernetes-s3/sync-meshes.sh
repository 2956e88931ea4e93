#!/bin/sh
# Keeps $DATA/meshes equal to the .trimesh files of $SOURCE, which is an rclone path. The folder
# appears only once it is complete, so a server that follows it is not ready before.
set -eu
trap 'exit 0' INT TERM

# rclone renames each file into place, and deletes nothing after a failure.
sync_to() { rclone sync "$SOURCE" "$1" --include '/*.trimesh'; }

while true; do
  if [ -d "$DATA/meshes" ]; then
    sync_to "$DATA/meshes" || true
  elif sync_to "$DATA/first" && [ -d "$DATA/first" ]; then
    mv "$DATA/first" "$DATA/meshes"
  fi
  sleep "${SYNC_SECONDS:-5}" &
  wait $!
done
