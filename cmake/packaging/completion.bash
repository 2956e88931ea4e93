# shellcheck shell=bash disable=SC1090
# The program writes its own completion, so the two cannot disagree.
source <(trihit completion)
