import { join } from 'node:path';
import type { AgentName } from '../../src/core/agent-names.js';
import { KEY_VARIABLE } from '../support/codex.js';
import { bash, tool } from '../support/scenario.js';

/** The variable that holds the key to each agent's provider. */
export const KEY_OF = { claude: 'ANTHROPIC_API_KEY', codex: KEY_VARIABLE };

export const write = (project: string, path: string, content = 'new\n') =>
  tool('Write', { file_path: join(project, path), content });

/** Two replies. Claude Code's shell stays where `cd` left it, and Codex names a folder with each command. */
export const inFolder = (on: AgentName, folder: string, command: string) => [
  bash(`cd ${folder}`),
  bash(command, on === 'codex' ? { workdir: folder } : {}),
];

export const recoveriesOf = ({ recoveries }) => recoveries.map(({ action, outcome }) => `${action} ${outcome}`);
