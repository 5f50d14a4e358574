import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { looksLikePlaceholder } from '../profiles/profiles.js';
import { bestEffort } from '../system/best-effort.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';

/** `path` is relative to the workspace. */
export function isPlaceholder(workspace: string, path: string): boolean {
  return looksLikePlaceholder(path, () => tolerate(OUT_OF_REACH, () => lstatSync(join(workspace, path))));
}

/** Claude Code leaves them behind if it is ended during a command. The function returned removes the new ones. */
export function rememberPlaceholders(workspace: string): () => void {
  const before = listPlaceholders(workspace);
  return () => {
    for (const path of listPlaceholders(workspace)) {
      if (!before.includes(path)) bestEffort(() => rmSync(join(workspace, path)));
    }
  };
}

function listPlaceholders(workspace: string): string[] {
  return ['.', '.claude']
    .flatMap((folder) =>
      (tolerate(OUT_OF_REACH, () => readdirSync(join(workspace, folder))) ?? []).map((name) => join(folder, name)),
    )
    .filter((path) => isPlaceholder(workspace, path));
}
