// The rehearsal and `backlog resume`, with real git and real checks.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { coordinate } from '../../src/backlog/coordinate.js';
import { createBacklog } from '../../src/backlog/create.js';
import type { Executor, Outcome } from '../../src/backlog/executor.js';
import { reopenBacklog } from '../../src/backlog/steer.js';
import { readBacklog } from '../../src/backlog/store.js';
import { sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { backlogOf, PASSED } from './stand-in.js';

const TWO = '- [ ] one\n- [ ] two';
const tap = (...lines: string[]) =>
  `printf '${lines.map((line, at) => line.replace('ok', `ok ${at + 1} -`)).join('\\n')}\\n1..${lines.length}\\n'; exit 1`;

async function started(flags: object, files = {}, options = {}) {
  const place = await backlogOf(TWO, { flags: { sandbox: false, ...flags }, ...options }, files);
  const { env, executor } = place;
  const folder = await createBacklog(place.request, env);
  return {
    ...place,
    folder,
    run: (host = {}) => coordinate(folder, { env, executor, ...host }),
    resume: async (request = {}) => coordinate(await reopenBacklog(folder, request, env), { env, executor }),
  };
}

test('a failing setup pauses with its output, also in the notice, and a corrected file reaches every task', async () => {
  const notice = join(tempDir(), 'notice');
  const notify = [{ command: ['sh', '-c', `cat > ${notice}`] }];
  const broken = { setup: 'echo no such $((400 + 4)); false', verify: 'false', notify };
  const { run, resume, project, jobs } = await started({}, { 'chaperone.yaml': JSON.stringify(broken) });
  expect(await run()).toMatchObject({ state: 'paused', fault: { output: 'no such 404' } });
  expect([jobs, readFileSync(notice, 'utf8')]).toEqual([[], expect.stringMatching(/backlog resume.*no such 404/s)]);

  writeFiles(project, { 'chaperone.yaml': 'setup: "true"\nverify: "true"\n' });
  expect(await resume()).toMatchObject({ state: 'finished', fault: null, counts: { merged: 2 } });
  expect(jobs.map(({ checks }) => checks)).toEqual([['true'], ['true']]);
});

test('a flag of the start overrules the files until a resume gives another', async () => {
  const { run, resume, jobs } = await started(
    { verify: 'true', setup: 'false' },
    { 'chaperone.yaml': 'setup: "true"' },
  );
  expect((await run()).fault.cure).toContain('keeps its setup');
  expect((await resume()).state).toBe('paused');
  expect((await resume({ flags: { setup: '', verify: 'test -d .' } })).state).toBe('finished');
  expect(jobs[0].flags).toEqual(expect.not.objectContaining({ setup: expect.anything() }));
  expect(jobs[0].checks).toEqual(['test -d .']);
});

test('without a fault, an edit of the files does not change the checks', async () => {
  const { run, resume, project, jobs } = await started({}, { 'chaperone.yaml': 'verify: test -d .' });
  expect((await run({ signal: AbortSignal.abort() })).state).toBe('stopped');
  writeFiles(project, { 'chaperone.yaml': 'verify: "true"' });
  expect((await resume()).warnings).toContainEqual(expect.stringContaining('keeps the checks'));
  expect(jobs[0].checks).toEqual(['test -d .']);
});

test('an interrupt ends the rehearsal and leaves no copy', async () => {
  const [mark, interrupt] = [join(tempDir(), 'mark'), new AbortController()];
  const { run, project, jobs } = await started({ verify: `touch ${mark}; sleep 600` });
  const ending = run({ signal: interrupt.signal });
  await expect.poll(() => existsSync(mark)).toBe(true);
  interrupt.abort();
  expect([(await ending).state, jobs, sh(project, 'git worktree list | wc -l')]).toEqual(['stopped', [], '1']);
});

test('work that passed before a correction is merged only if it passes the corrected checks', async () => {
  const { run, resume, executor, jobs } = await started({ verify: 'true' });
  const interrupt = new AbortController();
  const stoppingAtPass: Executor = {
    ...executor,
    async run(job, watcher) {
      interrupt.abort();
      await expect.poll(() => watcher.stop.aborted).toBe(true);
      return executor.run(job, watcher);
    },
  };
  await run({ executor: stoppingAtPass, signal: interrupt.signal });
  await resume({ flags: { verify: 'test ! -e one' } });
  expect(jobs.flatMap(({ continues }) => continues?.handBack.failures ?? [])).toMatchObject([
    { command: 'test ! -e one' },
  ]);
});

test.each([
  ['named tests', { verify: tap('ok a', 'not ok b', 'not ok c') }, undefined, /: b; c\. .*--allow-failing '\*'/],
  ['a check without names', { verify: 'echo 3 errors; exit 1' }, undefined, /3 errors.*cannot excuse/],
  ["the user's own choice", { verify: tap('ok a', 'ok b', 'not ok old'), allowFailing: ['x'] }, ['x'], /must mend/],
])('what already fails is named once, and the backlog goes on: %s', async (_name, flags, allowed, warning) => {
  const { run, jobs } = await started(flags);
  const failing = async (job) => {
    jobs.push(job);
    return { kind: 'ended', result: { ...PASSED, reason: 'deadline' }, work: null, resetAt: null };
  };
  const { warnings } = await run({ executor: { run: failing } });
  expect(warnings.filter((text) => text.includes('fails before'))).toEqual([expect.stringMatching(warning)]);
  expect(jobs.map((job) => job.flags.allowFailing)).toEqual([allowed, allowed]);
});

test('a task that began before a test was fixed is not excused for breaking it again', async () => {
  const check = `echo ok 1 - a; echo ok 2 - b; if [ -e one -a ! -e two ]; then echo ok 3 - old; echo 1..3; else echo not ok 3 - old; echo 1..3; exit 1; fi`;
  const { run, executor, jobs, subjects } = await started({ verify: check }, {}, { jobs: 2 });
  const tests = [{ name: 'old', title: 'old', status: 'failed' }];
  const before = { kind: 'before', checks: [{ command: check, passed: false, tests }] };
  const withTrials = async (job, watcher) => {
    if (job.title === 'two') await expect.poll(subjects).toContain('one');
    const { work, result, ...outcome } = (await executor.run(job, watcher)) as Extract<Outcome, { kind: 'ended' }>;
    const terms = { ...work.terms, before, settings: { ...work.terms.settings, allowFailing: ['old'] } };
    const evidence = { ...result.evidence, fixed: job.title === 'one' ? ['old'] : [] };
    return { ...outcome, work: { ...work, terms }, result: { ...result, evidence } };
  };
  await run({
    executor: { ...executor, run: withTrials },
  });
  expect(jobs.map(({ title, continues }) => [title, continues !== undefined])).toEqual([
    ['one', false],
    ['two', false],
    ['two', true],
  ]);
});

test('without a sandbox one task runs at a time, unless the user has asked for more', async () => {
  const { folder, env } = await started({ verify: 'true' });
  const jobsAfter = async (request: object) => readBacklog(await reopenBacklog(folder, request, env)).limits.jobs;
  expect([
    readBacklog(folder).limits.jobs,
    await jobsAfter({}),
    await jobsAfter({ jobs: 3 }),
    await jobsAfter({}),
  ]).toEqual([1, 1, 3, 3]);
});

test('what a resume opens in the sandbox adds to what was open', async () => {
  const { run, resume, jobs } = await started({ verify: 'true', setup: 'false', allowHost: ['a.example'] });
  await run();
  await resume({ flags: { setup: '', allowHost: ['b.example'] } });
  expect(jobs[0].flags.allowHost).toEqual(['a.example', 'b.example']);
});
