#!/usr/bin/env bash
# Starts a server, uploads a level, asks about it, measures the latency, and stops the server.
set -euo pipefail
bash scripts/build.sh
PATH=$PWD/build/bin:$PATH

# Prints a comment and a command, and runs the command.
show() {
  printf '\n# %s\n$ %s\n' "$1" "${*:2}"
  "${@:2}"
}

printf '\n# Start a server, on any free port\n$ trihitd --listen 127.0.0.1:0\n'
exec {announcements}< <(exec trihitd --listen 127.0.0.1:0 --log-level warn)
server=$!
trap 'kill "$server" 2>/dev/null && wait "$server"' EXIT
read -r -u "$announcements" announcement
echo "$announcement"
export TRIHIT_SERVER=${announcement#listening on }

show "Upload a level" trihit put samples/keep.obj
show "Which triangle is under this spot, by each algorithm?" \
  trihit locate keep --format table --algorithm all 3,4 -12,-1 99,0
show "Is this point within 10 cm of a face?" \
  trihit thick keep --format table --half-thickness 0.1 -7,3.05,-11 -7,4,-11
show "Which of three storeys does a player stand on?" \
  trihit ground keep --format table --step-up 0.35 --max-slope 45 --details=groups -7,0,-11 -7,4,-11 -7,9,-11
show "Can the guard see into the hall?" \
  trihit raycast keep --format table --details=groups -12,1,1,-12,1,-5
show "And with the door open?" trihit raycast keep --format table --skip-group door -12,1,1,-12,1,-5
show "Where does a thrown ball touch the door, and which way does it bounce?" \
  trihit sweep keep --format table --radius 0.25 --details=contact-normals -12,1,1,-12,1,-5
show "Where does a player who runs at the door end up?" \
  trihit move keep --format table --radius 0.4 --height 1.8 --step-up 0.5 -12,0.1,0,-11.8,0,-5
show "Four game servers at 60 Hz, which each move 500 players in one request a tick" \
  trihit-load --mesh keep --kind move --clients 4 --rate 60 --points 500 --duration 3s --verify

cat <<'END'

The demo is over, and its server stops now. To go on with a level of your own:

  export PATH=$PWD/build/bin:$PATH
  trihitd &
  trihit put level.obj
  trihit plot level -o level.png
  trihit ground level --step-up 0.35 0,1,0
  trihit-load --mesh level --kind move --find-capacity

docs/queries.md says which query to use for what.
END
