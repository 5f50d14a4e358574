import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fingerprintFiles, listDifferences, withBranchAt } from '../../bench/field/checkout.js';
import { tryProject } from '../../bench/field/trial.js';
import { repositoryWith, sh } from '../support/repository.js';
import { writeFiles } from '../support/temp.js';

const options = { sandbox: false, tasks: 1, keep: false, signal: new AbortController().signal };
const testOf = (call: string) =>
  `const lib = require('./lib.js');\nrequire('node:test')('${call}', () => require('node:assert')(lib.${call}));\n`;
const stateOf = (project: string) => [
  readdirSync(project),
  sh(project, 'git status -sb; git branch -v; git worktree list'),
];

function installedProject() {
  const project = repositoryWith({
    '.gitignore': 'node_modules\n',
    'package.json': '{"scripts":{"test":"node --test"}}',
    'node_modules/one/index.js': 'module.exports = 1;\n',
    'lib.js': "exports.one = require('one');\n",
    'one.test.js': testOf('one'),
  });
  writeFiles(project, { 'lib.js': "exports.one = require('one');\nexports.two = 2;\n", 'two.test.js': testOf('two') });
  sh(project, 'git add -A; git commit -qm "Add two"; echo text > README.md; git add -A; git commit -qm Describe');
  return project;
}

test('after init, and with nothing committed, a backlog merges the good task and not the broken one', async () => {
  const project = installedProject();
  const before = stateOf(project);
  const result = await tryProject(project, options);
  expect(result).toMatchObject({ shortfalls: [], good: 1, goodMerged: 1, brokenMerged: 0, commands: 3 });
  expect(stateOf(project)).toEqual(before);
});

test('a folder with uncommitted work is refused', async () => {
  const project = installedProject();
  writeFiles(project, { 'notes.txt': 'mine' });
  await expect(tryProject(project, options)).rejects.toThrow('uncommitted work');
});

test('the folder is put back after a failure, and a write to an ignored file is noticed', async () => {
  const project = installedProject();
  const [state, files] = [stateOf(project), fingerprintFiles(project)];
  const trial = withBranchAt({ cwd: project }, 'HEAD~2', async () => {
    writeFiles(project, { 'acceptance/run_allowed.sh': '', 'node_modules/one/index.js': '' });
    throw new Error('stopped');
  });
  await expect(trial).rejects.toThrow('stopped');
  expect(stateOf(project)).toEqual(state);
  expect(listDifferences(files, fingerprintFiles(project))).toContain('node_modules/one/index.js');
});
