// What has to be known of the user's Codex settings before Codex runs. They are only ever read.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { homeFolder } from '../config/folders.js';
import { UsageError } from '../core/errors.js';
import type { Observation } from '../core/events.js';
import { asFields, type Fields } from '../core/fields.js';
import type { Environment } from '../core/layout.js';
import { decodeText } from '../system/decode-text.js';
import { readFields } from '../system/read-fields.js';
import { readBytes } from '../system/read-text.js';
import { parseToml } from '../system/toml.js';
import { isWithin } from '../system/within.js';

/** The hooks that run outside a call, each with what the run observes at that moment. */
const BETWEEN_CALLS: Record<string, Observation['type'][]> = {
  SessionStart: ['agent_started', 'prompt'],
  UserPromptSubmit: ['prompt'],
  PreModelRequest: ['batch'],
  PreCompact: ['compaction'],
  PostCompact: ['compaction'],
  Stop: ['stop'],
  SessionEnd: ['agent_exited'],
};

export function codexHome(env: Environment): string {
  return resolve(env.CODEX_HOME || join(homeFolder(env), '.codex'));
}

/** Codex would go on with its defaults after a broken file, and so might send the code to another provider. */
export function readUserConfig(env: Environment): Fields {
  return readConfigIn(codexHome(env));
}

function readConfigIn(folder: string): Fields {
  const path = join(folder, 'config.toml');
  const config = parseToml(decodeText(path, readBytes(path)));
  if (!config) throw new UsageError(`${path} is not valid TOML, so Codex cannot read it. Mend the file.`);
  return config;
}

/** Whether the user has told Codex to trust the project, or the repository that holds it. */
export function trustsProject(config: Fields, project: string): boolean {
  return Object.entries(asFields(config.projects)).some(([path, entry]) => {
    const holdsProject = path === project || (isWithin(path, project) && existsSync(join(path, '.git')));
    return holdsProject && asFields(entry).trust_level === 'trusted';
  });
}

export function findHooked(project: string, env: Environment): Observation['type'][] {
  const events = [codexHome(env), join(project, '.codex')]
    .flatMap((folder) => [readConfigIn(folder), readFields(join(folder, 'hooks.json'))])
    .flatMap(({ hooks }) => Object.keys(asFields(hooks)));
  return [...new Set(events.flatMap((event) => BETWEEN_CALLS[event] ?? []))];
}
