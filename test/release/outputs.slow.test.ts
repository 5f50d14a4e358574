// The commands that need no stored run. state.test.ts has those that do, and ../scenarios/release.test.ts those of a
// live one.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { test } from 'vitest';
import { bareEnvironment, chaperone, repository } from '../support/cli.js';
import { tempDir } from '../support/temp.js';
import { expectKept, outputOf, type Surface } from './facts.js';

const COMMANDS = [
  'policy check --json -- ls',
  'policy check --json -- sudo ls',
  'policy check --json -- kubectl delete pod web',
  'policy check --stdin',
  'policy lint --json',
  'policy lint --json --policy shadowed.yaml',
  'doctor --json --claude ./missing',
  'run --json --verify true --claude ./missing task',
  'run --json --no-such-flag task',
  'status --json no-such-run',
  'init --json',
  'monitor pipeline.db --once --json',
  'monitor pipeline.db --send shutdown --json',
];

test('commands keep their exit codes and JSON fields', async () => {
  const cwd = tempDir({
    'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
    'shadowed.yaml': 'deny: [frobnicate]\nallow: [frobnicate]\n',
  });
  const database = new Database(join(cwd, 'pipeline.db'));
  database.exec(readFileSync(join(repository, 'test/fixtures/monitor/schema.sql'), 'utf8'));
  database.close();
  const [env, input] = [bareEnvironment(), JSON.stringify({ tool_name: 'Bash', tool_input: { command: 'ls' } })];

  const today: Surface = {};
  for (const command of COMMANDS) today[command] = outputOf(await chaperone(command.split(' '), { cwd, env, input }));
  expectKept('outputs.txt', today);
});
