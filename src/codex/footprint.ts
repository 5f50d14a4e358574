import { join } from 'node:path';
import type { Environment } from '../core/layout.js';
import type { AgentFootprint } from '../core/sandbox.js';
import type { Settings } from '../core/settings.js';
import { listKeyVariables } from './environment.js';
import { findCodex, findPackageFolder } from './executable.js';
import { codexHome, readUserConfig } from './settings.js';

export function footprintOf(settings: Pick<Settings, 'codex'>, { env }: { env: Environment }): AgentFootprint {
  const home = codexHome(env);
  const program = findCodex(settings.codex, env);
  return {
    // Its settings, logs and other conversations may hold keys too.
    hidden: [home],
    hiddenInTemp: [],
    // The agent reads a skill with a command, and the executor is Codex's own program.
    needed: [join(home, 'skills'), ...(program === undefined ? [] : [findPackageFolder(program) ?? program])],
    variables: {},
    withheld: listKeyVariables(readUserConfig(env)),
  };
}
