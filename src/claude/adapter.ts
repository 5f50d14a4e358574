import type { Adapter } from '../agent/adapter.js';
import { inheritable, withoutProviderKeys } from './environment.js';
import { footprintOf } from './sandbox/footprint.js';
import { findSandboxConflict } from './sandbox/own-sandbox.js';
import { readUserSettings } from './settings/read.js';

export const CLAUDE_CODE_ADAPTER: Adapter = {
  configure: async (commission) => (await import('./agent.js')).configureClaudeCode(commission),
  environmentOfChecks(given, { settings, project, env }) {
    const agentEnv = readUserSettings({ folder: project, env, args: settings.claudeArg }).env;
    return withoutProviderKeys(inheritable(given), agentEnv);
  },
  footprint: footprintOf,
  findSandboxConflict({ settings, project, env }) {
    const start = { folder: project, env, args: settings.claudeArg };
    return findSandboxConflict(readUserSettings(start), start);
  },
  loadDoctor: async () => (await import('./doctor.js')).DOCTOR,
};
