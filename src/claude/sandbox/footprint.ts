import { join } from 'node:path';
import { homeFolder } from '../../config/folders.js';
import type { Environment } from '../../core/layout.js';
import type { AgentFootprint } from '../../core/sandbox.js';
import type { Settings } from '../../core/settings.js';
import { findExecutable } from '../../system/program.js';
import { credentialsFile, privateConfigFolder } from '../account.js';
import { withoutProviderKeys } from '../environment.js';
import { configFolder } from '../settings/files.js';
import { readUserSettings, variablesOf } from '../settings/read.js';
import { closedByOwnSandbox } from './own-sandbox.js';

/** With these a command could send Claude Code a prompt. */
const MESSAGING = { folder: 'cc-socks', variables: ['CLAUDE_CODE_MESSAGING_SOCKET', 'CLAUDE_CODE_MESSAGING_TOKEN'] };

/** In its own folder: what each command sources first, long results of tools, and what hooks run. */
const READ_BY_COMMANDS = ['shell-snapshots', 'session-env', 'projects', 'plugins', 'skills'];

export function footprintOf(
  settings: Pick<Settings, 'claude' | 'claudeArg'>,
  place: { workspace: string; state: string; env: Environment },
): AgentFootprint {
  const user = readUserSettings({ folder: place.workspace, env: place.env, args: settings.claudeArg });
  const keysAmong = (given: Environment): string[] => {
    const others = withoutProviderKeys(given, user.env);
    return Object.keys(given).filter((name) => given[name] !== undefined && !(name in others));
  };
  const keys = keysAmong(user.env);
  const config = configFolder(place.env);
  const privateConfig = privateConfigFolder(config, place.state);
  const replaced = [
    ...new Set([join(config, '.credentials.json'), credentialsFile(place.env)]),
    join(place.env.CLAUDE_CONFIG_DIR || homeFolder(place.env), '.claude.json'),
  ];
  const { variables, ...closed } = closedByOwnSandbox(user, { folder: place.workspace, env: place.env });
  return {
    replaced,
    hidden: [
      ...replaced,
      profilesFolder(place.env),
      ...['backups', 'ide'].map((name) => join(config, name)),
      ...user.files.filter(({ fields }) => keysAmong(variablesOf(fields)).length > 0).map(({ path }) => path),
      // A cloud's key may be the path of a file.
      ...keys.flatMap((name) => (user.env[name]?.startsWith('/') ? user.env[name] : [])),
    ],
    closed,
    hiddenInTemp: [MESSAGING.folder],
    needed: [
      ...[config, privateConfig].flatMap((folder) => READ_BY_COMMANDS.map((name) => join(folder, name))),
      // Its `grep` and `find` are functions that start its own program.
      ...[findExecutable(settings.claude ?? 'claude', place.env) ?? []].flat(),
    ],
    variables: user.variables,
    withheld: [...keys, ...variables, ...MESSAGING.variables, 'CLAUDE_CODE_SHELL_PREFIX'],
  };
}

/** It holds the tokens of `ant auth login`, which Claude Code uses too. */
function profilesFolder(env: Environment): string {
  return env.ANTHROPIC_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'), 'anthropic');
}
