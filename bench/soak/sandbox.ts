import { readFileSync } from 'node:fs';
import type { ProcessIdentity } from '../../src/core/process.js';
import { listRunFolders } from '../../src/journal/folders.js';
import { isAlive } from '../../src/process/processes.js';
import { readSightings } from '../../src/runs/processes.js';
import { tolerate } from '../../src/system/expected-errors.js';
import { FORBIDDEN, type Stage, type StageSetup } from '../support/stage.js';

/** In the command lines of the holder and of the bubblewrap that started it. */
export const HOLDER = 'chaperone-sandbox';

/** Each `sleep` of the agent and the check notes whether it is outside, and makes a request that the proxy refuses. */
const WITNESS = `#!/bin/sh
[ "$1" = 0.02 ] && exec /bin/sleep "$1" # Chaperone's own hook waits so, and belongs outside.
if grep -q ${HOLDER} /proc/1/cmdline; then curl -s -m 2 -o /dev/null http://unlisted.test/
else echo "sleep $*" >> "$BENCH_ROOT/outside"; fi
exec /bin/sleep "$@"
`;

/** The same work in the sandbox, where the stand-in has to be denied by name and the notes have to be writable. */
export function inSandbox({ files, settings, ...setup }: StageSetup): StageSetup {
  return {
    ...setup,
    files: { ...files, 'policy.yaml': `extends: balanced\ndeny: [${FORBIDDEN}]\n`, '../bin/sleep': WITNESS },
    settings: { ...settings, sandbox: true, policy: 'policy.yaml', allowWrite: ['..'] },
  };
}

export function commandLineOf(pid: number): string {
  return tolerate(['ENOENT', 'ESRCH'], () => readFileSync(`/proc/${pid}/cmdline`, 'utf8')) ?? '';
}

/** A holder has no environment, so the stage's mark does not find it. */
export function holdersOn({ state }: Stage): ProcessIdentity[] {
  const seen = listRunFolders(state).flatMap(readSightings);
  return seen.filter((process) => isAlive(process) && commandLineOf(process.pid).includes(HOLDER));
}
