// Whole runs, rehearsals and merges in worktrees of projects that have dependencies.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rehearse } from '../../src/checker/rehearsal.js';
import { checkedCommitFrom } from '../../src/run/inputs/check-terms.js';
import { readTerms } from '../../src/run/inputs/terms.js';
import { superviseRequest } from '../../src/run/supervise.js';
import { landingProject, writing } from '../landing/support.js';
import { fakeAgent, running } from '../support/fake-agent.js';
import { repositoryWith } from '../support/repository.js';
import { tempDir } from '../support/temp.js';

const TEST = "require('node:test')('one', () => require('assert').equal(require('core').one, 1));";
const CHECK = 'echo >> "$HOME/checks"; node --test --test-reporter=tap test/a.test.js';
const manifest = (dependencies: object) => JSON.stringify({ scripts: { test: 'x' }, dependencies });

/** A workspace whose tests reach its own package through an absolute link. Its npm only notes each install. */
function workspace(files = {}) {
  const place = landingProject({
    '.gitignore': 'node_modules\n',
    'package.json': manifest({ core: '*' }),
    'core/index.js': 'exports.one = 1;',
    'test/a.test.js': TEST,
    ...files,
  });
  const npm = '#!/bin/sh\necho "$HUSKY" >> "$HOME/installs"; ! grep missing package.json && mkdir -p node_modules/.bin';
  place.env.PATH = `${tempDir({ npm })}:${place.env.PATH}`;
  place.sh('mkdir node_modules; ln -s "$PWD/core" node_modules/core; touch "$HOME/checks" "$HOME/installs"');
  const notes = (name: string) => readFileSync(join(place.home, name), 'utf8').split('\n').slice(0, -1);
  const flags = { verify: CHECK, worktree: true, fixRounds: 0, sandbox: false };
  return {
    ...{ ...place, notes },
    work: (script, more = {}) => place.run(script, { ...flags, ...more }),
    async rehearsal(more = {}) {
      const terms = readTerms({ project: place.project, flags: { ...flags, ...more } }, place.env);
      return rehearse(await checkedCommitFrom(terms, place.project, place.env), { env: place.env });
    },
  };
}

const reachCheckout = (place) => place.commit({ 'test/a.test.js': TEST.replace("'core'", `'${place.project}/core'`) });

test("the checks test the worktree, and never the user's checkout", async () => {
  const { work, notes, project } = workspace();
  const broken = await work(writing({ 'core/index.js': 'exports.one = 2;' }), { verify: `cd ${project} && ${CHECK}` });
  expect(broken).toMatchObject({ reason: 'checks_failed', checks: [{ command: `cd ${project} && ${CHECK}` }] });
  expect([notes('checks').length, notes('installs')]).toEqual([1, []]);
});

test('a rehearsal runs the checks twice, and leaves the checkout as it was', async () => {
  const { rehearsal, notes, standing } = workspace();
  const before = standing();
  expect(await rehearsal()).toEqual({ runs: [expect.anything()], warnings: [] });
  expect([notes('checks').length, standing()]).toEqual([2, before]);
});

test('tests that reach the checkout stop a rehearsal, and a run before its agent starts', async () => {
  const place = workspace();
  reachCheckout(place);
  const named = expect.stringContaining(`test/a.test.js names ${place.project}.`);
  expect((await place.rehearsal()).fault).toEqual({ cause: named, cure: 'Use a relative path there.' });
  const run = await place.work(() => Promise.reject(new Error('the agent was started')));
  expect(run).toMatchObject({ verdict: 'ESCALATE', reason: 'checks_unavailable', summary: named });
});

test('an agent that points the checks at the checkout gets no PASS', async () => {
  const { work, project } = workspace();
  const run = await work(async (agent) => {
    await agent.edit({
      'core/index.js': 'exports.one = 2;',
      'test/a.test.js': TEST.replace("'core'", `'${project}/core'`),
    });
    await agent.stop();
  });
  expect(run).toMatchObject({ reason: 'checks_unavailable', summary: expect.stringContaining(project) });
});

test('a lead that a rehearsal has shown to be harmless costs a run nothing', async () => {
  const { rehearsal, work, notes, sh } = workspace();
  sh(`ln -s ${repositoryWith({ a: '' })} node_modules/sibling`);
  expect((await rehearsal()).fault).toBeUndefined();
  expect(await work(writing({ 'b.txt': '' }))).toMatchObject({ verdict: 'PASS' });
  expect(notes('checks').length).toBe(3);
});

test('tests that notice nothing, with no lead, are only warned of', async () => {
  const { rehearsal } = workspace({ 'test/a.test.js': "require('node:test')('one', () => {});" });
  expect(await rehearsal()).toEqual({ runs: expect.anything(), warnings: [expect.stringContaining('show little')] });
});

test('a rehearsal stops at a check that cannot start, and at a setup that fails', async () => {
  const { rehearsal } = workspace();
  expect((await rehearsal({ verify: 'absent-runner' })).fault).toMatchObject({
    cause: expect.stringContaining('`absent-runner` could not start'),
    output: expect.stringContaining('not found'),
  });
  expect(await rehearsal({ setup: 'echo no database; false' })).toMatchObject({
    runs: [],
    fault: { output: 'no database' },
  });
});

test("a changed manifest is installed before the checks, without git's hooks, and is no doubt", async () => {
  const { work, notes } = workspace();
  const run = await work(writing({ 'package.json': manifest({ core: '*', more: '1' }) }), {
    strict: true,
    trials: true,
  });
  expect(run).toMatchObject({ verdict: 'PASS', evidence: { doubts: [] } });
  expect(notes('installs')).toEqual(['0']);
});

test('a manifest that cannot be installed fails the checks, and its agent may mend it in a resumed run', async () => {
  const { work, resume } = workspace();
  const failed = await work(writing({ 'package.json': manifest({ missing: '1' }) }));
  expect(failed).toMatchObject({
    reason: 'checks_failed',
    checks: [{ outputTail: expect.stringContaining('npm install') }],
  });
  expect(await resume(failed.runId, writing({ 'package.json': manifest({ core: '1' }) }))).toMatchObject({
    verdict: 'PASS',
  });
});

test('with nothing to copy, a failed install ends the run only if the checks need it', async () => {
  const { work, sh } = workspace({ 'package.json': manifest({ missing: '1' }) });
  sh('rm -r node_modules');
  expect(await work(writing({}))).toMatchObject({
    reason: 'checks_unavailable',
    summary: expect.stringContaining('npm install'),
  });
  expect(await work(writing({}), { verify: 'true' })).toMatchObject({ verdict: 'PASS' });
});

test('--setup takes the place of every install', async () => {
  const { work, notes } = workspace();
  await work(writing({ 'package.json': manifest({ core: '2' }) }), { setup: 'true' });
  expect(notes('installs')).toEqual([]);
});

test('work that passes only with what its agent installed is checked again at the merge, and fails there', async () => {
  const { work, merge } = workspace();
  const run = await work(running('npm install', 'touch b.txt'), { verify: 'test -d node_modules/.bin' });
  expect(run.verdict).toBe('PASS');
  expect(await merge(run)).toMatchObject({ outcome: 'checks_failed' });
});

test('links that lead out of the worktree, and the files that the agent was lent, are no part of the work', async () => {
  const place = landingProject({ '.gitignore': 'node_modules/\n' });
  const { project, sh, write, merge, run } = place;
  sh('ln -s /usr kept; git add -A; git commit -qm link');
  write({ 'node_modules/a.js': '', 'CLAUDE.local.md': 'Use tabs.\n' });
  const result = await run(
    async (agent) => {
      // The answer to a first write comes once the baseline is taken.
      await agent.edit({ seen: '' });
      const script = `rm -r node_modules kept; ln -s ${project}/node_modules .; ln -s /usr kept; ln -s ../.. up; ln -s a.txt in`;
      sh(`cd ${agent.workspace}; ${script}; cp CLAUDE.local.md seen; echo more >> CLAUDE.local.md`);
      await agent.stop();
    },
    { worktree: true },
  );
  expect(result.changes.files.map(({ path }) => path)).toEqual(['in', 'seen']);
  expect(result.warnings).toEqual([
    expect.stringMatching(/no part of the work: node_modules, up\.$/),
    expect.stringContaining('The agent changed CLAUDE.local.md'),
  ]);
  expect(sh(`cat ${place.state}/runs/${result.runId}/lent/CLAUDE.local.md`)).toBe('Use tabs.\nmore');
  expect(await merge(result)).toMatchObject({ outcome: 'merged', rechecked: true });
  expect(sh('cat seen; ls node_modules')).toBe('Use tabs.\na.js');
});

test('without a sandbox, the checks of two worktrees take turns', async () => {
  const { inWorktree } = landingProject();
  const verify = 'mkdir "$HOME/port" && node -e 0 && node -e 0 && rmdir "$HOME/port"';
  const runs = await Promise.all([1, 2, 3].map((at) => inWorktree({ [`${at}.txt`]: '' }, { verify, fixRounds: 0 })));
  expect(runs.map(({ verdict }) => verdict)).toEqual(['PASS', 'PASS', 'PASS']);
});

test('a script that reaches the checkout is found out though it counts no tests', async () => {
  const { commit, project, rehearsal } = workspace();
  commit({ 'test/a.test.js': `require('${project}/core');` });
  expect((await rehearsal({ verify: 'node test/a.test.js' })).fault?.cause).toContain(`names ${project}`);
});

test('a way to the checkout that nothing in the copy shows is found by what the tests load', async () => {
  const { commit, project, rehearsal, sh } = workspace();
  sh('ln -s "$PWD" "$HOME/hidden"');
  commit({ 'test/a.test.js': TEST.replace("'core'", "process.env.HOME + '/hidden/core'") });
  expect((await rehearsal()).fault?.cause).toContain(`They load ${project}/core/index.js.`);
});

test('build output that the tests import is a fault unless the check builds it, though other tests notice', async () => {
  const { rehearsal, sh } = workspace({
    '.gitignore': 'node_modules\ndist\n',
    'core/package.json': '{"main":"dist/index.js"}',
    'test/b.test.js': TEST.replace("'core'", "'../core/index.js'"),
  });
  const [build, verify] = [
    'mkdir -p core/dist; cp core/index.js core/dist',
    'node --test --test-reporter=tap test/*.js',
  ];
  sh(build);
  expect((await rehearsal({ verify })).fault?.cause).toContain('the code in core/dist without building it');
  expect(await rehearsal({ verify: `${build}; ${verify}` })).toEqual({ runs: expect.anything(), warnings: [] });
});

test('a second check whose tests import no source is no fault, whatever else the copy links to', async () => {
  const { rehearsal, sh } = workspace({ 'test/data.test.js': "require('node:test')('data', () => {});" });
  sh(`ln -s ${repositoryWith({ a: '' })} node_modules/sibling`);
  expect(await rehearsal({ verify: [CHECK, CHECK.replace('a.test', 'data.test')] })).toEqual({
    runs: expect.anything(),
    warnings: [],
  });
});

test('a merge that changes the dependencies says so, and later copies install them until the user does', async () => {
  const { work, merge, sh, notes } = workspace();
  // The reflog is given an older start than the install, as a real project has.
  sh(`rm .git/logs/HEAD; GIT_COMMITTER_DATE='2020-01-01 12:00' git commit -q --allow-empty -m old`);
  sh('touch -t 202101011200 node_modules/.package-lock.json');
  await work(writing({ 'b.txt': '' }));
  expect(notes('installs').length).toBe(0);

  const merged = await merge(await work(writing({ 'package.json': manifest({ core: '*', more: '1' }) })));
  expect([merged.warnings, notes('installs').length]).toEqual([[expect.stringContaining('Install them')], 1]);
  await work(writing({ 'b.txt': '' }));
  expect(notes('installs').length).toBe(2);
  sh('touch node_modules/.package-lock.json');
  await work(writing({ 'b.txt': '' }));
  expect(notes('installs').length).toBe(2);
});

test("an install below the project's root is noticed too", async () => {
  const { work, merge } = workspace({ 'web/package.json': manifest({}) });
  const run = await work(running('cd web && npm install', 'touch b.txt'), { verify: 'test -d web/node_modules/.bin' });
  expect(await merge(run)).toMatchObject({ outcome: 'checks_failed' });
});

test('work that needs uncommitted code which its task names is not merged without it', async () => {
  const { project, env, write, merge } = landingProject();
  write({ 'src/new.js': '' });
  const request = {
    task: 'Use src/new.js',
    project,
    flags: { verify: `node -e "require('./b')"`, fixRounds: 0, worktree: true, trials: false },
  };
  const run = await superviseRequest(request, {
    env,
    configureAgent: fakeAgent(writing({ 'b.js': "require('./src/new.js')" })),
  });
  expect(run).toMatchObject({ verdict: 'PASS', warnings: [expect.stringContaining('no commit holds')] });
  expect(await merge(run)).toMatchObject({ outcome: 'checks_failed' });
});

test('output that only the setup builds is a fault, and an incremental build in the check is none', async () => {
  const { rehearsal } = workspace({
    '.gitignore': 'node_modules\ndist\n',
    'test/a.test.js': `require('../dist/helper.js'); ${TEST.replace("'core'", "'../dist/index.js'")}`,
  });
  const setup = 'mkdir dist; cp core/index.js dist; touch dist/helper.js';
  expect((await rehearsal({ setup })).fault?.cause).toContain('the code in dist without building it');
  expect((await rehearsal({ setup, verify: `cp core/index.js dist; ${CHECK}` })).fault).toBeUndefined();
});

test("data that the agent's script wrote outlives the merge, whatever its name is like", async () => {
  const { write, run, merge, sh } = landingProject({ '.gitignore': 'data\nout\n' });
  write({ 'data/survey-2024.csv': '' });
  const script = async (agent) => {
    await agent.edit({ 'b.txt': '' });
    const make = 'mkdir out; head -c 900000 /dev/zero | tee data/survey-2025.csv > out/model.bin';
    // The clocks of files and of events may be 20 ms apart, so the script's files must be clearly later than the start.
    const preparedBy = Date.now();
    await expect.poll(() => Date.now() - preparedBy).toBeGreaterThan(50);
    sh(`cd ${agent.workspace}; ${make}`);
    await agent.stop();
  };
  const result = await run(script, { worktree: true });
  await merge(result);
  expect(sh(`cd ${result.worktree.path}; ls data/*5.csv out/*`)).toBe('data/survey-2025.csv\nout/model.bin');
});
