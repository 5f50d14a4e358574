import { lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../core/errors.js';
import { parseObject } from '../core/fields.js';
import type { ProcessIdentity } from '../core/process.js';
import { identify, isAlive } from '../process/processes.js';
import { bestEffort } from '../system/best-effort.js';
import { MISSING, tolerate } from '../system/expected-errors.js';
import { sha256 } from '../system/hash.js';

const POLL_MS = 100;

interface Holder extends ProcessIdentity {
  name: string;
}

export function ownIdentity(): ProcessIdentity {
  return identify(process.pid) ?? { pid: process.pid, startTime: '' };
}

export function workspaceClaims(state: string, workspace: string): string {
  return join(state, 'claims', sha256(workspace).slice(0, 16));
}

/**
 * A lock that dies with its holder. A dead holder's claim is never removed, which could race with a new one:
 * the next number is taken instead, by making a symlink, which is atomic and carries its content.
 */
export function claim(folder: string, name: string): { release(): void; tookOverFrom?: string } | { heldBy: string } {
  mkdirSync(folder, { recursive: true });
  for (;;) {
    const top = Math.max(0, ...readdirSync(folder).map(Number).filter(Number.isInteger));
    const holder = readHolder(join(folder, String(top)));
    // It was released a moment ago, so another starter may be taking that very number.
    if (!holder && top > 0 && !lstatSync(join(folder, String(top)), { throwIfNoEntry: false })) continue;
    if (holder && isAlive(holder)) return { heldBy: holder.name };
    const path = join(folder, String(top + 1));
    try {
      symlinkSync(JSON.stringify({ ...ownIdentity(), name }), path);
      let isHeld = true;
      const release = (): void => {
        if (isHeld) bestEffort(() => rmSync(path));
        isHeld = false;
      };
      return { release, tookOverFrom: holder?.name };
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}

/** Resolves once nobody else has the turn of this name. */
export async function waitForTurn(
  state: string,
  name: string,
  { signal, onWait }: { signal?: AbortSignal; onWait?(): void },
): Promise<{ release(): void }> {
  const take = (): ReturnType<typeof claim> => claim(join(state, 'turns', sha256(name).slice(0, 16)), 'turn');
  let turn = take();
  if ('heldBy' in turn) onWait?.();
  for (; 'heldBy' in turn; turn = take()) await sleep(POLL_MS, undefined, { signal });
  return turn;
}

/** Undefined if no claim is at the path, or if what is there is no link to a holder. */
function readHolder(path: string): Holder | undefined {
  return tolerate([...MISSING, 'EINVAL'], () => parseObject(readlinkSync(path)) as Holder | undefined);
}
