// The coordinator with the real processes of its jobs. Claude Code is missing, so each run ends as soon as it has begun.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { coordinate } from '../../src/backlog/coordinate.js';
import { createBacklog } from '../../src/backlog/create.js';
import { reopenBacklog } from '../../src/backlog/steer.js';
import { MASKED } from '../../src/core/mask.js';
import { runFolder } from '../../src/journal/folders.js';
import { readView } from '../../src/journal/read.js';
import { checkTermsOf, openEndedRun } from '../../src/landing/ended-run.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { repositoryWith } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';

const FILES = {
  'chaperone.yaml': 'policy: own.yaml\nverify: "true"\nsandbox: false\nfixRounds: 1\n',
  'own.yaml': 'extends: strict\n',
};
const LOOSER = { 'chaperone.yaml': `${FILES['chaperone.yaml']}screenOnly: true\n`, 'own.yaml': 'extends: trusting\n' };

async function backlogOf(list: string, options = {}, files = {}, variables = {}) {
  const [project, env] = [repositoryWith({ ...FILES, ...files }), { ...bareEnvironment(), ...variables }];
  const request = { project, list: { name: 'list', bytes: Buffer.from(list) }, flags: { claude: '/missing' } };
  return { project, env, backlog: await createBacklog({ ...request, jobs: 1, ...options }, env) };
}

/** How the newest run of the first task began. */
async function runOf(backlog, env) {
  const { tasks } = await coordinate(backlog, { env });
  return readView(runFolder(backlog.state, tasks[0].runs.at(-1))).started;
}

test("a new run's cost is limited to what is left of the budget", async () => {
  const { backlog, env } = await backlogOf('- [ ] a', { maxTotalCost: 1.5 });
  expect((await runOf(backlog, env)).settings.maxCost).toBe(1.5);
});

test('a run gets the settings and the policy as they were when the backlog started', async () => {
  const { backlog, project, env } = await backlogOf('- [ ] a');
  writeFiles(project, LOOSER);
  const { settings, policy } = await runOf(backlog, env);
  expect(settings).toMatchObject({ screenOnly: false, fixRounds: 1 });
  expect(policy.sources).toEqual([{ path: join(project, 'own.yaml'), text: FILES['own.yaml'] }]);
});

test('an edit of the settings neither stops the notice nor shows its variable to the checks of a merge', async () => {
  const sent = join(tempDir(), 'sent');
  const notify = `notify: [{ command: [touch, "\${NOTICE_FILE}"] }]\n`;
  const files = { 'chaperone.yaml': FILES['chaperone.yaml'] + notify };
  const { backlog, project, env } = await backlogOf('- [ ] a', {}, files, { NOTICE_FILE: sent });
  writeFiles(project, { 'chaperone.yaml': `${files['chaperone.yaml']}# A comment\n` });
  const { runId } = await runOf(backlog, env);
  expect(readFileSync(sent, 'utf8')).toBe('');
  expect(checkTermsOf(await openEndedRun(runFolder(backlog.state, runId), env), env).secretVariables).toEqual([
    'NOTICE_FILE',
  ]);
});

test('a run gets the variables whose names no shell can spell', async () => {
  const secret = 'q8Zr2LmX0vB7nT4cW9yK';
  const files = { 'chaperone.yaml': `${FILES['chaperone.yaml']}setup: cat note; false\n`, note: secret };
  const { backlog, env } = await backlogOf('- [ ] a', { rehearsal: false }, files, { 'odd.api_key': secret });
  const { runId } = await runOf(backlog, env);
  // The run masks the value, so it has seen the variable.
  expect(readFileSync(runFolder(backlog.state, runId).log, 'utf8')).toContain(MASKED);
});

test('a run masks what its task quotes, also where the variable is no longer set', async () => {
  const { backlog, env } = await backlogOf('- [ ] Add packages/shopfront', {}, {}, { DB_PASSWORD: 'shopfront' });
  const { task, runId } = await runOf(backlog, { ...env, DB_PASSWORD: undefined });
  expect(task).toContain(`packages/${MASKED}`);
  expect(readFileSync(runFolder(backlog.state, runId).writtenTask, 'utf8')).toContain('packages/shopfront');
});

test("a task's own policy and settings apply over them", async () => {
  const { backlog, env } = await backlogOf('tasks:\n  - task: a\n    policy: balanced\n    restarts: 7\n');
  expect(await runOf(backlog, env)).toMatchObject({
    policy: { name: 'balanced' },
    settings: { restarts: 7, fixRounds: 1 },
  });
});

test('a person is told of a changed file before a resume accepts it', async () => {
  const { backlog, project, env } = await backlogOf('- [ ] a');
  await coordinate(backlog, { env });
  writeFiles(project, LOOSER);
  const { stderr } = await chaperone(['backlog', 'status'], { cwd: project, env });
  expect(stderr).toMatch(/own\.yaml has changed .* `backlog resume` would accept it/);

  const { changedFiles, terms } = await reopenBacklog(backlog, {}, env);
  expect(changedFiles).toEqual([join(project, 'chaperone.yaml'), join(project, 'own.yaml')]);
  expect(terms[''].settings.screenOnly).toBe(true);
});

test.each(['-x', 'HEAD', 'a..b', '@{-1}'])('%s is refused as the name of the branch', async (into) => {
  await expect(backlogOf('- [ ] a', { into })).rejects.toThrow('cannot be the name of a branch');
});
