# shellcheck shell=bash
# The program writes the script, so that it always matches its flags.
eval "$(trihit completion)"
