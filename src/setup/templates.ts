import { readFileSync } from 'node:fs';
import { packagePath } from '../config/package.js';
import { describeDefault } from '../config/setting.js';
import { SETTINGS } from '../config/table.js';
import { PROJECT_POLICY, WRAPPER } from '../core/layout.js';
import { TASKS, type Tasks } from '../verify/toolchains/project.js';

export const renderSettings = (
  checks: string[],
): string => `# Chaperone's settings for this project. Keys are the flags of \`chaperone run\` in camelCase, and flags win.
# What the agent may do is in ${PROJECT_POLICY}.

# A run passes only when these commands do.
verify:
${checks.map((check) => `  - ${check}`).join('\n')}

# Where there is a sandbox, commands, checks and setup see no secrets, and reach only the project's registries.
# sandbox: true         # no run on a machine that has none
# allowHost: [api.example.com]
# allowPort: [5432]     # a service of yours on localhost
# allowRead: [.env]     # a secret that the tests need

# timeout: ${describeDefault(SETTINGS.timeout)}          # the whole run, checks included
# fixRounds: ${describeDefault(SETTINGS.fixRounds)}          # times that failing checks go back to the agent
# requireProof: true    # no PASS unless a test fails without the change
# protect: [tests/**]   # more files that the agent must leave alone
`;

export const renderPolicy = (
  base = 'balanced',
): string => `# What the agent may do in this project. Try a command with: chaperone policy check -- COMMAND
extends: ${base}

# allow:
#   - kubectl get
# deny:
#   - command: npm run db:reset
#     reason: The database is shared. Use the test fixtures.
# escalate:
#   - write: migrations/**
`;

/** Chaperone's own wrapper, with the project's commands in its task table. */
export function renderWrapper(tasks: Tasks): string {
  const row = new RegExp(`^( +)(${TASKS.join('|')})\\) .* ;;$`, 'gm');
  return readFileSync(packagePath(WRAPPER), 'utf8').replace(row, (_row, indent: string, task: keyof Tasks) => {
    const command = tasks[task];
    return `${indent}${task}) ${command === undefined ? 'not_set_up' : `${command} "$@"`} ;;`;
  });
}
