import { unlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import { SIGNAL_FILE } from '../../core/layout.js';
import { NOT_WRITABLE, tolerate, tolerateSystemErrors } from '../../system/expected-errors.js';

/**
 * The signal file only ever means "look now", so it does no harm whoever touches it. A watch can miss a change or
 * be refused, so the caller also calls `consume` by the clock.
 */
export function watchSignal(workspace: string, onSignal: () => void): { consume(): void; close(): void } {
  function consume(): void {
    if (removeSignalFile(workspace)) onSignal();
  }

  removeSignalFile(workspace);
  // The system may have no watches left. The file is then found by polling.
  const watcher = tolerateSystemErrors(() => watch(workspace, (_change, name) => name === SIGNAL_FILE && consume()));
  watcher?.on('error', () => {});
  return {
    consume,
    close(): void {
      watcher?.close();
      removeSignalFile(workspace);
    },
  };
}

/** True if it was there. */
export function removeSignalFile(workspace: string): boolean {
  // The agent may have put a folder there.
  const wasRemoved = tolerate([...NOT_WRITABLE, 'EISDIR', 'EBUSY'], () => {
    unlinkSync(join(workspace, SIGNAL_FILE));
    return true;
  });
  return wasRemoved ?? false;
}
