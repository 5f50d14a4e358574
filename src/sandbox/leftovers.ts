import { mkdirSync, mkdtempSync, readdirSync, readlinkSync, realpathSync, rmdirSync, symlinkSync } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { bestEffort, bestEffortAsync } from '../system/best-effort.js';
import { NOT_WRITABLE, tolerate } from '../system/expected-errors.js';
import { removeFolder } from '../system/remove.js';

// What a sandbox makes outside its own folder is linked from there, so that it is found after the supervisor's death.
const TEMP_LINK = 'temp';
const PLACEHOLDER_LINK = 'placeholder';

/** Makes the sandbox's own folder, and gives the private temp folder. That has a short path, as sockets need. */
export function createSandboxFolders(own: string): string {
  mkdirSync(own, { recursive: true, mode: 0o700 });
  const temp = realpathSync(mkdtempSync('/tmp/chaperone-tmp-'));
  symlinkSync(temp, join(own, TEMP_LINK));
  return temp;
}

/** Only a folder that exists can be made read-only. If this one is absent, an empty one stands in until the end. */
export function holdPlace(own: string, folder: string): void {
  tolerate([...NOT_WRITABLE, 'EEXIST'], () => {
    mkdirSync(folder);
    symlinkSync(folder, join(own, PLACEHOLDER_LINK + basename(folder)));
  });
}

/** Call it once the sandbox's processes are gone. It never rejects. */
export async function removeSandboxFolders(own: string): Promise<void> {
  bestEffort(() => {
    for (const link of readdirSync(own).filter((name) => name.startsWith(PLACEHOLDER_LINK))) {
      bestEffort(() => rmdirSync(readlinkSync(join(own, link))));
    }
  });
  await bestEffortAsync(readlink(join(own, TEMP_LINK)).then(removeFolder));
  await bestEffortAsync(removeFolder(own));
}
