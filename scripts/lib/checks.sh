# shellcheck shell=bash disable=SC2154
# For the scripts that try the product from outside. They set $work to a scratch folder.

step() { printf '\n== %s\n' "$1"; }

# expect DESCRIPTION COMMAND...
expect() {
  if "${@:2}" >"$work/output" 2>&1; then
    echo "ok: $1"
  else
    cat "$work/output"
    echo "FAILED: $1" >&2
    exit 1
  fi
}

eventually() {
  for _ in {1..120}; do
    "$@" && return
    sleep 0.5
  done
  return 1
}

# refuses WORDS COMMAND...: it fails, and its message has those words.
refuses() { ! "${@:2}" >"$work/refusal" 2>&1 && grep -F -e "$1" "$work/refusal"; }
