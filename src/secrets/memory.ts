// What a search of the work leaves for later ones, in `resume`, `merge` and the closing of a lost run. Their variables
// and files may differ. It lies in the store, which a resumed run copies, and holds no value.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Secret } from '../core/secret-values.js';
import type { Snapshot } from '../core/snapshots.js';
import { writeAtomically } from '../system/atomic.js';
import { ifExists } from '../system/expected-errors.js';
import { GitError } from '../workspace/git.js';
import type { Store } from '../workspace/store/store.js';
import type { Earlier, LateValue } from './known.js';
import { listAdded, type Trace } from './leaks.js';
import { readObjects } from './objects.js';

export interface Memory {
  at: number;
  /** Where each secret that the work added can be read again. */
  traces: Trace[];
  /** The run's commits on other branches. */
  elsewhere: string[];
  /** The last work that was searched for all that was known when the agent started. */
  searched?: Pick<Snapshot, 'tree' | 'from'>;
  late: LateValue[];
}

const fileIn = (store: string): string => join(store, 'leaks.json');

export function readMemory(store: string): Memory | undefined {
  return ifExists(() => JSON.parse(readFileSync(fileIn(store), 'utf8')) as Memory);
}

export function writeMemory(store: string, memory: Memory): void {
  writeAtomically(fileIn(store), JSON.stringify(memory));
}

export async function recall(store: Store, { at, traces, searched, late }: Memory): Promise<Earlier> {
  const leaked: Secret[] = [];
  const objects = traces.map(({ object }) => object);
  for await (const [id, text] of readObjects(store, objects)) {
    for (const { name, file, start, end } of traces.filter(({ object }) => object === id)) {
      leaked.push({ name, file, value: text.slice(start, end), isCertain: true });
    }
  }

  async function findMadeUp(secrets: Secret[]): Promise<string[]> {
    if (!searched || secrets.length === 0) return [];
    try {
      return (await listAdded(store, searched, secrets)).filter(
        (value) => !leaked.some((leak) => leak.value === value),
      );
    } catch (error) {
      // With a damaged store nothing shows a value to be the agent's, so all stay certain.
      if (error instanceof GitError) return [];
      throw error;
    }
  }
  return { at, leaked, late, findMadeUp };
}
