import { existsSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Fields } from '../core/fields.js';
import type { Environment } from '../core/layout.js';
import { bestEffort } from '../system/best-effort.js';
import { readFields } from '../system/read-fields.js';
import { localSettingsPaths } from './settings/files.js';

/**
 * Declining an MCP server makes Claude Code write the refusal to the project's local settings. That choice is the
 * run's and not the user's, so the function returned takes it back, unless the file has changed in any other way.
 */
export function rememberLocalSettings(workspace: string, env: Environment): () => void {
  const restorers = localSettingsPaths(workspace, env).map(rememberFile);
  return () => {
    for (const restore of restorers) restore();
  };
}

function rememberFile(path: string): () => void {
  const hadFolder = existsSync(dirname(path));
  const original = existsSync(path) ? readFileSync(path) : undefined;
  const otherFields = (): Fields => ({ ...readFields(path), disabledMcpjsonServers: undefined });
  const before = otherFields();

  return () => {
    if (!existsSync(path) || !isDeepStrictEqual(otherFields(), before)) return;
    if (original) writeFileSync(path, original);
    else rmSync(path);
    // The folder stays if something else has been put there since.
    if (!hadFolder) bestEffort(() => rmdirSync(dirname(path)));
  };
}
