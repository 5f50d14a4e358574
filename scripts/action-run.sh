#!/usr/bin/env bash
# A step of action.yml: turns the inputs into the arguments of `chaperone run` or `backlog run`.
set -euo pipefail

# The build has installed both agents. Only one that a setting names is started.
programs=$GITHUB_ACTION_PATH/node_modules/.bin
args=(run "--claude=${INPUT_CLAUDE:-$programs/claude}" "--codex=${INPUT_CODEX:-$programs/codex}")

add() {
  if [[ -n $2 ]]; then args+=("$1$2"); fi
}

add_each_line() {
  local line
  while read -r line; do add "$1" "${line%$'\r'}"; done <<<"$2"
}

# An empty value leaves the choice to the project's settings.
add_switch() {
  case $2 in
    true) args+=("--$1") ;;
    false) args+=("--no-$1") ;;
    '') ;;
    *)
      echo "::error title=Chaperone::The input $1 must be true or false."
      exit 2
      ;;
  esac
}

# A setting arrives as INPUT_<KIND>_<NAME>, so this script needs no list of them.
for variable in "${!INPUT_SWITCH_@}" "${!INPUT_VALUE_@}" "${!INPUT_LINES_@}"; do
  name=$(LC_ALL=C tr '[:upper:]_' '[:lower:]-' <<<"${variable#INPUT_*_}")
  case $variable in
    # An empty strict is refused, so that an unset variable of a workflow cannot turn it off.
    INPUT_SWITCH_STRICT) add_switch "$name" "${!variable:-empty}" ;;
    INPUT_SWITCH_*) add_switch "$name" "${!variable}" ;;
    INPUT_VALUE_*) add "--$name=" "${!variable}" ;;
    INPUT_LINES_*) add_each_line "--$name=" "${!variable}" ;;
  esac
done
add --file= "$INPUT_TASK_FILE"
add --config-ref= "$INPUT_CONFIG_REF"
add_each_line '' "$INPUT_ARGS"
if [[ -n $INPUT_BACKLOG && -n $INPUT_TASK$INPUT_TASK_FILE ]]; then
  echo "::error title=Chaperone::Give a task or a backlog, not both."
  exit 2
fi
if [[ -n $INPUT_TASK ]]; then args+=(-- "$INPUT_TASK"); fi
# The reports go where a later step can upload them, and the state folder stays private.
if [[ -n $INPUT_BACKLOG ]]; then
  args=(backlog run "--artifacts=${RUNNER_TEMP:-/tmp}/chaperone-backlog" "${args[@]:1}" -- "$INPUT_BACKLOG")
fi

exec node "$GITHUB_ACTION_PATH/dist/cli.js" "${args[@]}"
