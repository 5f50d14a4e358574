import { Command } from 'commander';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/commands.js';
import { candidatesFor } from '../../src/cli/completion/candidates.js';

const program = new Command('chaperone').option('-C <dir>');
for (const { name, load } of COMMANDS) (await load()).define(program.command(name));

const runsIn = (folder: string) => [{ value: folder === '.' ? 'abc123' : `in-${folder}`, description: '' }];
const listers = {
  runs: runsIn,
  backlogs: () => [{ value: 'night1', description: '' }],
  tasks: (_folder, backlog = 'latest') => [{ value: `of-${backlog}`, description: '' }],
};
const complete = (line: string) => candidatesFor(program, line.split(' '), listers).map(({ value }) => value);

test('every command and every flag that --help shows is offered', () => {
  expect(complete('')).toEqual([...COMMANDS.map(({ name }) => name), 'help']);
  for (const command of program.commands) {
    const flags = command.options.filter(({ hidden }) => !hidden).map(({ long }) => long);
    expect(complete(`${command.name()} -`)).toEqual(expect.arrayContaining([...flags, '--help', '-C']));
  }
});

test.each([
  ['appr', ['approve']],
  ['help appr', ['approve']],
  ['policy l', ['lint']],
  ['pr ', ['abc123']],
  ['run ', []],
  ['backlog status ', ['night1']],
  ['backlog pr --backlog ', ['night1']],
  ['backlog diff ', ['of-latest']],
  ['backlog diff --backlog n1 ', ['of-n1']],
  ['backlog diff --backlog=n1 ', ['of-n1']],
  ['backlog resume n1 --retry ', ['of-n1']],
  ['doctor --li', ['--live']],
  ['completion ', ['bash', 'zsh', 'fish']],
  ['run --on-escalate ', ['stop', 'wait', 'defer']],
  ['run --auth ', ['key', 'subscription']],
  ['run --plan=al', ['--plan=always']],
  ['run --plan = al', ['always']],
  ['run --policy str', ['strict']],
  ['run --policy ./', []],
  ['run --artifacts ', []],
  ['run -- --v', []],
  ['status ', ['abc123']],
  ['approve -m status ', ['abc123']],
  ['-C there status ', ['in-there']],
  ['wait abc123 ', ['abc123']],
  ['policy replay ', ['abc123']],
  ['send abc123 ', []],
])('%j completes to %j', (line, expected) => expect(complete(line)).toEqual(expected));
