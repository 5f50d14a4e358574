import { chmodSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { bestEffort } from './best-effort.js';
import { rethrowUnlessSystemError } from './expected-errors.js';

/** Removes a folder even where a program has left read-only folders in it, as Go's module cache does. */
export async function removeFolder(folder: string): Promise<void> {
  const options = { recursive: true, force: true, maxRetries: 3 };
  await rm(folder, options).catch((error: unknown) => {
    rethrowUnlessSystemError(error);
    bestEffort(() => makeWritable(folder));
    return rm(folder, options);
  });
}

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
  }
}
