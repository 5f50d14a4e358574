import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../core/layout.js';
import { shellQuote } from '../core/text.js';

/** Claude Code runs the text of `CLAUDE_ENV_FILE` before each command. The user's own such file follows the line. */
export function withFirstLine(env: Environment, line: string | undefined, folder: string): Environment {
  if (line === undefined) return env;
  const own = env.CLAUDE_ENV_FILE ? shellQuote(env.CLAUDE_ENV_FILE) : undefined;
  const file = join(folder, 'first-line.sh');
  writeFileSync(file, `${line}\n${own ? `if [ -r ${own} ]; then . ${own}; fi\n` : ''}`, { mode: 0o600 });
  return { ...env, CLAUDE_ENV_FILE: file };
}
