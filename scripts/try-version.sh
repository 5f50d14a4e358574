#!/usr/bin/env bash
# Runs tests against another release of Claude Code, in a network namespace that has loopback alone. Linux only.
#   scripts/try-version.sh 2.1.300                       the end-to-end suite
#   scripts/try-version.sh 2.1.300 --project screens     captures that release's dialogs as fixtures
set -euo pipefail
cd "$(dirname "$0")/.."
version=${1:?name a release, such as 2.1.300}
shift
[ $# -gt 0 ] || set -- --project e2e

folder="$PWD/node_modules/.cache/claude-code/$version"
export CHAPERONE_TEST_CLAUDE="$folder/node_modules/.bin/claude"
[ -x "$CHAPERONE_TEST_CLAUDE" ] || npm install --no-save --prefix "$folder" "@anthropic-ai/claude-code@$version"

exec unshare --map-root-user -n sh -c 'ip link set lo up && exec npx vitest run "$@"' sh "$@"
