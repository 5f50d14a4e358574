#!/usr/bin/env bash
# Installs the Temporal server that `npm run test:temporal` and the bench's `fleet` part need. It needs micromamba.
set -euo pipefail

cache="${XDG_CACHE_HOME:-$HOME/.cache}/chaperone/temporal"

[ -x "$cache/server/bin/temporal" ] || micromamba create -q -y -p "$cache/server" -c conda-forge temporalio-cli
