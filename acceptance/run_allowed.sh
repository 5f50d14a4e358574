#!/usr/bin/env bash
# Usage: acceptance/run_allowed.sh TASK [ARGS...]
# Runs one of the project's tasks from its root, exits with the task's status,
# and writes acceptance/artifacts/latest/report.json.

# The task table: edit it to suit the project. "$@" passes ARGS on.
run_task() {
  case "$task" in
    smoke) npm run --silent build && node dist/cli.js --version "$@" ;;
    test) npm test -- "$@" ;;
    lint) npm run lint -- "$@" ;;
    typecheck) npm run typecheck -- "$@" ;;
    format) npm run format -- "$@" ;;
    build) npm run build -- "$@" ;;
    e2e) npm run test:e2e -- "$@" ;;
    integration) not_set_up ;;
    *) refuse "Unknown task. Use smoke, test, lint, typecheck, format, build, e2e or integration." ;;
  esac
}

not_set_up() {
  refuse "The task '$task' is not set up. Add its command to the table in acceptance/run_allowed.sh."
}

refuse() {
  echo "$1" | tee "$scratch/advice" >&2
  return 2
}

# Prints the counts that the common test runners give, as JSON, or zeros.
count_tests() {
  LC_ALL=C awk '
    function number(pattern,   rest, found, sum) {
      for (rest = tolower($0); match(rest, pattern); rest = substr(rest, RSTART + RLENGTH)) {
        found = substr(rest, RSTART, RLENGTH); gsub(/[^0-9]/, "", found); sum += found
      }
      return sum
    }
    function tally(all,   bad, left) {
      bad = number("[0-9]+ (tests? )?(fail|error)"); left = number("[0-9]+ (skip|todo|pending|ignored|xfailed)")
      failed += bad; skipped += left; total += all ? all : number("[0-9]+ (x?pass|expected fail)") + bad + left
    }
    { gsub(/\033\[[0-9;]*m|\r/, "") }
    /^ *Tests:? +[0-9]+ (passed|failed|skipped|todo)/ || /^test result: / || /^(=+ )?[0-9]+ [a-z]+(, [0-9]+ [a-z]+)* in [0-9.]+s/ ||
    /^ +[0-9]+ (passing \(.*|passed \(.*|failing|failed|pending|skipped|pass|fail|skip|todo)$/ { tally(0) }
    /^[0-9]+ (examples?|runs|tests?|specs?), .*failures?/ || /^[0-9]+ tests? completed, / { tally($1) }
    /^[0-9]+% tests passed/ { tally($NF) }
    /^(#|\342\204\271) (tests|fail|cancelled|skip|skipped|todo) +[0-9]+$/ || /^Ran [0-9]+ tests? in / ||
    /^(OK|FAILED) \(/ || /Tests run: .*Skipped: [0-9]+$/ {
      sub(/expected failures/, "")
      total += number("(tests run:|ran|tests) [0-9]+")
      failed += number("(failures|errors|fail|cancelled)[:= ]+[0-9]+")
      skipped += number("(skipped|skip|todo)[:= ]+[0-9]+")
    }
    /^=== RUN/ { verbose = 1 }
    verbose && /^--- (PASS|FAIL|SKIP): / { total++; failed += ($2 == "FAIL:"); skipped += ($2 == "SKIP:") }
    END {
      passed = total - failed - skipped
      printf "{ \"total\": %d, \"passed\": %d, \"failed\": %d, \"skipped\": %d }", total, (passed > 0 ? passed : 0), failed, skipped
    }' "$scratch/output"
}

write_report() {
  local status=fail folder=acceptance/artifacts/latest analysis=null
  [ "$1" -eq 0 ] && status=pass
  [ -s "$scratch/advice" ] && analysis="{ \"suggested_fix\": \"$(cat "$scratch/advice")\" }"
  mkdir -p "$folder" || return
  # The project's own .gitignore may not name the folder yet, and linters would read the report.
  [ -e "$folder/../.gitignore" ] || echo '*' >"$folder/../.gitignore"
  cat >"$folder/report.json.$$" <<REPORT && mv -f "$folder/report.json.$$" "$folder/report.json"
{
  "version": "1.1",
  "timestamp": "$(date -u +%Y-%m-%dT%H:%M:%SZ)",
  "task": { "id": "$(printf %s "$task" | LC_ALL=C tr -c 'A-Za-z0-9_:.-' '?')" },
  "status": "$status",
  "exit_code": $1,
  "tests": $(count_tests),
  "failure_analysis": $analysis
}
REPORT
}

# Lists a process and all that descend from it.
family_of() {
  local child
  echo "$1"
  for child in $(pgrep -P "$1" || cat /proc/"$1"/task/*/children); do family_of "$child"; done
}

stop() {
  # shellcheck disable=SC2046 # one word for each process
  [ -n "$worker" ] && kill $(family_of "$worker" 2>/dev/null) 2>/dev/null
  exit "$1"
}

finish() {
  local status=$?
  write_report "$status" || [ "$status" -ne 0 ] || status=1
  rm -rf "$scratch"
  exit "$status"
}

task=${1-}
[ $# -gt 0 ] && shift
worker=
CDPATH='' cd -- "$(dirname -- "$0")/.." || exit 1
scratch=$(mktemp -d "${TMPDIR:-/tmp}/run_allowed.XXXXXX") || exit 1
: >"$scratch/output"
trap finish EXIT
trap 'stop 129' HUP
trap 'stop 130' INT
trap 'stop 143' TERM

# Until the task has passed, the report says that it failed: not even SIGKILL leaves an old pass behind.
write_report 1

# The output is shown as it comes, and its end is kept for counting.
mkfifo "$scratch/shown" "$scratch/kept" || exit 1
tee "$scratch/kept" <"$scratch/shown" &
tail -c 4000000 <"$scratch/kept" >"$scratch/output" &
keeper=$!

# In the background, since bash handles no signal while it waits for a command in the foreground.
run_task "$@" <&0 >"$scratch/shown" 2>&1 &
worker=$!
wait "$worker"
status=$?
worker=

# A daemon that the task left behind may hold the output open, so this wait is bounded.
for _ in {1..100}; do
  kill -0 "$keeper" 2>/dev/null || break
  sleep 0.02
done
exit "$status"
