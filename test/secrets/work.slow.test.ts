// A known secret never reaches a commit, a patch or a report: whole runs with a fake agent.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createBacklog } from '../../src/backlog/create.js';
import { outcomeOf } from '../../src/backlog/local/outcome.js';
import { runFolder } from '../../src/journal/folders.js';
import { readView } from '../../src/journal/read.js';
import { closeLostRun } from '../../src/runs/close-lost.js';
import { act, landingProject, writing } from '../landing/support.js';
import { running } from '../support/fake-agent.js';
import { writeFiles } from '../support/temp.js';

const KEY = 'q8Zr2LmX0vB7nT4cW9yK';
const LEAK = { 'config.js': `export const key = '${KEY}';\n` };
const LAX = { strict: false, fixRounds: 0 };

function projectWithSecrets(files = {}) {
  const p = landingProject({ '.gitignore': '.env\nsecrets.json\n', ...files });
  p.write({ '.env': `NODE_ENV=development\nAPI_KEY=${KEY}\nDB_PASSWORD=hunter2\nSMTP_PASSWORD=sunrise\n` });
  return p;
}

/** The names of the run's stored and published files that hold one of the values. What a message quotes is kept apart. */
function holders({ state }, { runId, artifacts }, values = [KEY]) {
  const { dir, quoted } = runFolder(state, runId);
  return [artifacts.dir, dir]
    .flatMap((dir) => readdirSync(dir, { withFileTypes: true }).flatMap((f) => (f.isFile() ? join(dir, f.name) : [])))
    .filter((file) => file !== quoted && values.some((value) => readFileSync(file, 'latin1').includes(value)));
}

test('work that adds a secret goes back to the agent, and passes once it is mended', async () => {
  const p = projectWithSecrets();
  let told = '';
  const result = await p.run(async (agent) => {
    await agent.edit(LEAK);
    told = (await agent.stop()).reason;
    await writing({ 'config.js': 'export const key = process.env.API_KEY;\n' })(agent);
  });
  expect(told).toContain('config.js holds the value of API_KEY from .env.');
  expect(told).not.toContain(KEY);
  expect(result).toMatchObject({ verdict: 'PASS', fixRounds: 1 });
});

test('it never passes without checks or --strict, is in no file of the run, and cannot be merged by force', async () => {
  const p = projectWithSecrets();
  const files = { ...LEAK, 'db.yml': 'password: hunter2\n', 'mail.bin': "\0'sunrise'", [`${KEY}.txt`]: 'named\n' };
  const result = await p.inWorktree(files, { ...LAX, verify: false });
  expect(result).toMatchObject({ verdict: 'FAIL', reason: 'secret_added' });
  expect(result.trigger.split('\n').map((line) => line.split(' ')[0])).toEqual([
    'config.js',
    'db.yml',
    'mail.bin',
    '[masked].txt',
  ]);
  expect(holders(p, result, [KEY, 'hunter2', 'sunrise', 'GIT binary patch'])).toEqual([]);
  expect(result.warnings.join()).toContain(`${result.worktree.branch}. \`chaperone clean ${result.runId} --force\``);
  expect(String((await p.cli(['diff', result.runId])).stdout)).toContain("+export const key = '[masked]';");

  const folder = runFolder(p.state, result.runId);
  const job = { job: { title: 'Task' }, folder, project: p.project, loss: undefined };
  expect(await outcomeOf(job as never, p.env)).toMatchObject({ kind: 'ended', work: null });
  for (const root of [p.project, result.worktree.path]) rmSync(join(root, '.env'));
  await expect(p.merge(result, { force: true })).rejects.toThrow('cannot be merged, even with --force');
  expect(p.sh('git cat-file --batch-all-objects --batch')).not.toContain(KEY);
});

test('merge refuses a secret that became known after the run', async () => {
  const p = landingProject({ '.gitignore': '.env\n' });
  const result = await p.inWorktree(LEAK);
  p.write({ '.env': `API_KEY=${KEY}\n` });
  await expect(p.merge(result)).rejects.toThrow('config.js holds the value of API_KEY from .env.');
});

test("the agent's own commits count, until it takes them back", async () => {
  const p = projectWithSecrets();
  const commits = [
    'echo "key = $(printf %s%s hunt er2)" > a.conf && git add -A && git commit -qm Add',
    `echo "key = none" > a.conf && git commit -qam "Remove ${KEY}"`,
  ];
  const first = await p.run(running(...commits), LAX);
  expect(first.trigger).toMatch(/^The message of commit \w+ holds the value of API_KEY/m);
  expect(first.trigger).toContain('In a commit of the run, a.conf holds the value of DB_PASSWORD');
  expect(first.warnings).toContainEqual(expect.stringContaining('push nothing'));
  expect(holders(p, first)).toEqual([]);

  const mend = running('git reset --soft HEAD~2 && git commit -qm Add');
  const resumed = await p.resume(first.runId, mend, { message: `Take ${KEY} and hunter2 out` });
  expect(resumed.verdict).toBe('PASS');
  expect(holders(p, resumed, [KEY, 'hunter2'])).toEqual([]);
});

test('a run that ends before its checks has the secret masked in its patch, and says so', async () => {
  const p = landingProject();
  const stop = new AbortController();
  const work = async (agent) => {
    await agent.edit(LEAK);
    stop.abort();
  };
  const host = { signal: stop.signal, withheld: { TEMPORAL_API_KEY: KEY } };
  const result = await p.run(work, {}, host);
  expect(result.warnings).toContain('config.js holds the value of the variable TEMPORAL_API_KEY.');
  expect(holders(p, result)).toEqual([]);
});

test('what the agent has staged or committed on another branch counts, and what the user has staged does not', async () => {
  const p = projectWithSecrets();
  p.sh('echo hunter2 > draft.txt && git add draft.txt && echo mended > draft.txt');
  const script = `git checkout -qb side && echo "'sunrise'" > b.txt && git add b.txt && git commit -qm Add b.txt
    git checkout -q - && echo ${KEY} > c.txt && git add -f c.txt .env && echo mended > c.txt`;
  const { trigger, runId } = await p.run(async (agent) => {
    await act(agent, p.sh, script);
    await agent.stop();
  }, LAX);
  expect(trigger).toContain(".env, which is now in git's index,");
  expect(trigger).toContain("c.txt, which is now in git's index, holds the value of API_KEY");
  expect(trigger).toContain('In a commit of the run on side, b.txt holds the value of SMTP_PASSWORD');
  expect(trigger).not.toContain('draft.txt');

  p.sh('git reset -q && rm .env');
  const resumed = await p.resume(runId, running());
  expect(resumed.trigger).toBe('In a commit of the run on side, b.txt holds the value of SMTP_PASSWORD from .env.');
});

test('a leak is remembered without its variable or its file, by a resumed run and by whoever closes a lost one', async () => {
  const p = projectWithSecrets();
  const other = 'z5Yx8Wv1Ut4Sr7Qp0On3';
  const work = async (agent) => {
    await act(agent, p.sh, 'mv .env app.env');
    await writing({ [`keys/${other}.txt`]: 'named\n' })(agent);
  };
  const first = await p.run(work, LAX, { withheld: { DEPLOY_TOKEN: other } });
  const resumed = await p.resume(first.runId, writing({ 'app.env': `# Moved\n${p.read('app.env')}` }));
  expect(resumed.trigger).toBe(first.trigger);
  expect(resumed.trigger).toMatch(/app.env holds the value of DB_PASSWORD from .env.*DEPLOY_TOKEN/s);
  expect(holders(p, resumed, [KEY, 'hunter2'])).toEqual([]);

  const folder = runFolder(p.state, resumed.runId);
  expect(readFileSync(join(folder.baseline, 'leaks.json'), 'utf8')).not.toMatch(new RegExp(`${KEY}|${other}|hunter2`));
  writeFileSync(folder.journal, readFileSync(folder.journal, 'utf8').replace(/.*"type":"closed".*\n/, ''));
  expect(await closeLostRun(folder, p.env)).toBe(true);
  expect(readView(folder).closed.leaks.join('\n')).toBe(first.trigger);
});

test('a value that the agent made up stays its own in resume and merge', async () => {
  const p = landingProject({ '.gitignore': '.env\n' });
  const sample = { '.env.example': 'JWT_SECRET=dev-only-not-for-prod\n' };
  const work = async (agent) => {
    await agent.within(() => writeFiles(agent.workspace, { '.env': 'DB_PASSWORD=made-up-1\n' }));
    await writing(sample)(agent);
  };
  const first = await p.run(work, { ...LAX, worktree: true });
  p.write({ '.env': sample['.env.example'] });
  const resumed = await p.resume(first.runId, writing({ 'compose.yml': 'password: made-up-1\n' }));
  expect(resumed.verdict).toBe('PASS');
  expect(await p.merge(resumed)).toMatchObject({ outcome: 'merged' });
});

test('a false alarm in a worktree ends with a changed value, or with --not-secret', async () => {
  const p = projectWithSecrets();
  const first = await p.inWorktree({ 'theme.js': "export const themes = ['sunrise', 'hunter2'];\n" }, LAX);
  expect(first.summary).toContain('--not-secret');
  p.write({ '.env': p.read('.env').replace('sunrise', 'other9Password') });
  const second = await p.resume(first.runId, running());
  expect(second.trigger).toBe('theme.js holds the value of DB_PASSWORD from .env.');
  const third = await p.resume(second.runId, running(), { flags: { notSecret: ['DB_PASSWORD'] } });
  expect(await p.merge(third)).toMatchObject({ outcome: 'merged' });
});

test("honest work passes: committed values, settings, prose, the agent's own test key and the user's own edit", async () => {
  const p = projectWithSecrets({
    'fixtures/key.txt': `${KEY}\n`,
    'make-key.sh': '#!/bin/sh\necho API_KEY=z5Yx8Wv1Ut4Sr7Qp0On3 | tee .env.test > fixtures/new.txt\n',
  });
  p.write({ 'draft.txt': 'hunter2\n' });
  const result = await p.run(async (agent) => {
    await agent.edit({ ...LEAK, 'notes.md': "At sunrise, 'development' starts.\n", 'draft.txt': 'hunter2\nmore\n' });
    await running('./make-key.sh')(agent);
  }, LAX);
  expect(result.verdict).toBe('PASS');
  const patch = readFileSync(result.artifacts.patch, 'utf8');
  for (const line of [`+${LEAK['config.js']}`, '+At sunrise,', ' [masked]\n+more']) expect(patch).toContain(line);
  expect(result.warnings).toContainEqual(expect.stringContaining('the patch has it masked'));
});

test("a secret that the user writes during the run is not the run's, but is named", async () => {
  const p = projectWithSecrets();
  const result = await p.run(async (agent) => {
    await agent.edit({ 'b.txt': 'b\n' });
    await agent.endReply();
    p.write(LEAK);
    await writing({ 'c.txt': 'c\n' })(agent);
  }, LAX);
  expect([result.verdict, holders(p, result)]).toEqual(['PASS', []]);
  expect(result.warnings).toContainEqual(expect.stringMatching(/^config.js is not in the patch, but now holds /));
});

test('what a check prints of secrets.json, or of a short password, is in no report', async () => {
  const p = projectWithSecrets({ 'check.sh': '#!/bin/sh\ncat secrets.json .env; exit 1\n' });
  writeFiles(p.project, { 'secrets.json': '{"type": "service_account", "partner": "blue-heron-wharf"}\n' });
  const result = await p.run(running(), { ...LAX, verify: './check.sh' });
  expect(result.checks[0].outputTail).toContain('"service_account", "partner": "[masked]"}\nNODE_ENV=development');
  expect(holders(p, result, [KEY, 'hunter2', 'blue-heron-wharf'])).toEqual([]);
});

test("a secret in a backlog's list reaches neither its journal nor the subject of a commit", async () => {
  const { project, env, write } = landingProject();
  write({
    ...Object.fromEntries(Array.from({ length: 310 }, (_, at) => [`a/${at}/file`, ''])),
    'z/y/x/.env': `API_KEY=${KEY}`,
  });
  const list = { name: 'TODO.md', bytes: Buffer.from(`- [ ] Sign in with ${KEY}\n`) };
  const { journal } = await createBacklog({ project, list, flags: { verify: 'true', sandbox: false } }, env);
  expect(readFileSync(journal, 'utf8')).toContain('"title":"Sign in with [masked]"');
});
