import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chaperone } from '../support/cli.js';
import { type Actor, fakeProject } from '../support/fake-agent.js';
import { tempDir, writeFiles } from '../support/temp.js';

const stop = (agent: Actor) => agent.stop();
const write = (name: string) => (agent: Actor) => agent.edit({ [name]: 'work\n' }).then(() => agent.stop());
const read = (path: string) => readFileSync(path, 'utf8');

test("--artifacts spares the user's files and a check's, run after run", async () => {
  const p = fakeProject({ 'reports/report.html': 'mine', 'reports/result.json': '{}' });
  for (const round of ['first', 'second']) {
    const flags = { artifacts: 'reports', verify: `echo ${round} > reports/junit.xml` };
    const { artifacts, runId, warnings } = await p.run(write(round), flags);
    const theirs = ['report.html', 'result.json', 'junit.xml'].map((name) => p.read(`reports/${name}`));
    expect(theirs).toEqual(['mine', '{}', `${round}\n`]);
    expect(artifacts.junit).toBe(join(p.project, 'reports/chaperone-junit.xml'));
    expect(JSON.parse(read(artifacts.result)).runId).toBe(runId);
    expect(p.read('reports/changes.patch')).toContain(`b/${round}`);
    expect(warnings).toContainEqual(expect.stringContaining('chaperone-report.html'));
  }
});

test("after a later run, a result's paths still hold its own files", async () => {
  const p = fakeProject();
  const first = await p.run(write('first'));
  await p.run(write('second'));
  for (const command of ['wait', 'report', 'status']) {
    const { stdout } = await chaperone([command, first.runId, '--json'], { cwd: p.project, env: p.env });
    const { artifacts } = JSON.parse(String(stdout));
    expect(read(artifacts.patch)).toContain('b/first');
    for (const key of ['result', 'markdown', 'html']) expect(read(artifacts[key])).toContain(first.runId);
    expect(Object.values<string>(artifacts).filter((path) => !existsSync(path))).toEqual([]);
  }
});

test('a start that is refused leaves no worktree and no branch', async () => {
  const p = fakeProject();
  await expect(p.run(stop, { worktree: true, artifacts: 'README.md/out' })).rejects.toThrow(/cannot write the results/);
  expect(readdirSync(join(p.state, 'worktrees'))).toEqual([]);
  expect(p.sh('git branch')).toBe('* main');
});

test('values from .env files are masked, and a secret that is a keyword changes no verdict', async () => {
  const p = fakeProject({ '.gitignore': '.env*\n' });
  const secrets = ['hunter2 two', 'pass-in-url', 'aB3dE5gH7jK9mN1pQ', 'written-later', 'from-the-shell'];
  writeFiles(p.project, {
    '.env': `export DB_PASSWORD="${secrets[0]}" # note\r\nDATABASE_URL=postgres://app:${secrets[1]}@db\nAPP=storefront\n`,
    'apps/web/.env.local': `MAPS=${secrets[2]}\n`,
  });
  const printed = tempDir({ text: `${secrets.join(', ')}, storefront\n` });
  const env = { ...p.env, MYSQL_PWD: secrets[4], EMAIL_AUTH: 'verified', B_AUTH: 'modified', C_AUTH: 'outputTail' };
  const work = (agent: Actor) => {
    writeFiles(p.project, { '.env.test': `API_KEY=${secrets[3]}\n` });
    return write('README.md')(agent);
  };
  const result = await p.run(work, { verify: `cat ${printed}/text` }, { env });
  expect(result).toMatchObject({ verdict: 'PASS', reason: 'verified', changes: { files: [{ status: 'modified' }] } });
  expect(result.checks[0].outputTail.trim()).toBe(`${'[masked], '.repeat(5)}storefront`);
  const { journal, log, html, markdown, junit } = result.artifacts;
  const stored = [journal, log, html, markdown, junit].map(read).join();
  expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
});

test.each([
  ['the state folder', { CHAPERONE_HOME: '.' }],
  ['HOME', { HOME: 'home' }],
  ['the files of HOME, which is the project', { HOME: '.' }],
])("in the project, but not the agent's work: %s", async (_name, places) => {
  const p = fakeProject();
  const env = { ...p.env };
  for (const [name, path] of Object.entries(places)) env[name] = join(p.project, path);
  const work = async (agent: Actor) => {
    await agent.edit({ 'runs/mine': 'work' });
    writeFiles(env.HOME, { '.claude/projects/a.jsonl': '{}', '.claude.json.backup': '{}' });
    return agent.stop();
  };
  const { changes, verdict } = await p.run(work, { protect: ['**/*.jsonl'] }, { env });
  expect([verdict, changes.files.map(({ path }) => path)]).toEqual(['PASS', ['runs/mine']]);
});

test('a run is refused above and below a live one, but not beside it or in an ignored folder', async () => {
  const p = fakeProject({ 'a/b/file': '', 'ab/file': '', '.gitignore': 'ignored/\n' });
  writeFiles(p.project, { 'a/ignored/file': '' });
  const outcomes = [];
  await p.runIn('a', async (agent) => {
    for (const folder of ['.', 'a/b', 'ab', 'a/ignored']) {
      outcomes.push(await p.runIn(folder, stop).then(({ verdict }) => verdict, String));
    }
    await agent.stop();
  });
  const refused = expect.stringContaining(`is live in ${join(p.project, 'a')}.`);
  expect(outcomes).toEqual([refused, refused, 'PASS', 'PASS']);
  expect((await p.run(stop)).verdict).toBe('PASS');
});

test.each([
  ["the user's checkout", 'verified'],
  ['the worktree', 'tampered'],
])('during a worktree run, an edit of the terms in %s gives %s', async (place, reason) => {
  const p = fakeProject({ 'chaperone.yaml': 'policy: ci/policy.yaml\n', 'ci/policy.yaml': 'extends: balanced\n' });
  const edit = (agent: Actor) => {
    const folder = place === 'the worktree' ? agent.workspace : p.project;
    writeFiles(folder, { 'chaperone.yaml': '# changed\n', 'ci/policy.yaml': 'extends: strict\n' });
    return agent.stop();
  };
  const trigger = reason === 'tampered' ? expect.stringContaining('ci/policy.yaml') : null;
  expect(await p.run(edit, { worktree: true })).toMatchObject({ reason, trigger });
});
