#!/usr/bin/env bash
# The compose files' load test: waits for the servers, uploads $MESH if it is set, and leaves the
# report in /report.
set -euo pipefail

# Become the report folder's owner, so that the files belong to the user on the host.
owner=$(stat -c %u /report)
if ((EUID == 0 && owner != 0)); then
  exec setpriv --reuid "$owner" --regid "$(stat -c %g /report)" --clear-groups bash "$0"
fi

# Not every compose program waits for a health check.
for _ in {1..120}; do
  trihit health &>/dev/null && break
  sleep 0.5
done

read -ra put_flags <<<"${PUT_FLAGS:-}"
read -ra load_flags <<<"${LOAD_FLAGS:-}"
if [[ -n ${MESH:-} ]]; then trihit put "/meshes/$MESH" --name level "${put_flags[@]}"; fi
exec trihit-load --mesh level --json /report/report.json --html /report/report.html "${load_flags[@]}"
