import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { packagePath } from '../../config/package.js';
import type { Environment } from '../../core/layout.js';
import type { RunFolder } from '../../journal/folders.js';
import { hideTerminals } from '../../process/descriptors.js';
import { bestEffortAsync } from '../../system/best-effort.js';

/** A shell waits at a cost of one megabyte, and becomes Node only when its input ends. */
const WAIT_THEN_REAP = 'trap "" HUP INT; read -r _; exec "$@"';

/** Starts the process that closes the run if this one dies. */
export function startReaper(folder: RunFolder, env: Environment): { dismiss(): Promise<void>; summon(): void } {
  const reap = [process.execPath, packagePath('dist/reap.js'), folder.state, folder.id];
  // A session of its own, so that what kills the supervisor's group spares it.
  const reaper = spawn('/bin/sh', ['-c', WAIT_THEN_REAP, 'chaperone-reaper', ...reap], {
    cwd: '/',
    env,
    detached: true,
    stdio: hideTerminals(['pipe', 'ignore', 'ignore']),
  });
  const gone = bestEffortAsync(once(reaper, 'exit'));
  reaper.stdin?.on('error', () => {});
  return {
    summon: (): void => void reaper.stdin?.end(),
    async dismiss(): Promise<void> {
      reaper.kill('SIGKILL');
      await gone;
      reaper.stdin?.destroy();
    },
  };
}
