// Kills merge, undo and clean between any two of their steps, and runs them again.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { landingProject, lines, writing } from '../landing/support.js';
import { repository } from '../support/cli.js';
import { tempDir } from '../support/temp.js';

/** A git that first runs `step` for the calls that fit `pattern`. A call on a temporary index starts with its path. */
const gitWith = (pattern: string, step: string) =>
  `#!/bin/sh\nPATH=$REAL_PATH\ncase "$GIT_INDEX_FILE $*" in ${pattern}) ${step};; esac\nexec git "$@"\n`;

const WRITING_CALLS = '" "*--index-info*|*update-ref*|*" worktree add "*|*" worktree remove "*|*" branch "*';

/** Runs the command with this git, and runs the script `moment` before it renames or removes a file of the user's. */
function interfere({ cli, env, project, state }, args: string[], { git = gitWith('never', ':'), moment = '' }) {
  const tools = tempDir({ git, moment: `#!/bin/sh\n${moment}\n` });
  return cli(args, {
    ...{ PATH: `${tools}:${env.PATH}`, REAL_PATH: env.PATH },
    ...{ MOMENT: join(tools, 'moment'), WATCHED: `${project}:${state}/worktrees` },
    NODE_OPTIONS: `--require ${join(repository, 'test/support/at-each-write.cjs')}`,
  });
}

/**
 * A SIGKILL leaves the disk as it is at that moment. So the command runs once, and the folders are copied before each of
 * its steps. From each copy, `again` must end as the command ended.
 */
async function killAtEveryStep(place, args: string[], afterKill: () => void, again: () => Promise<unknown>) {
  const { sh, project, home, state } = place;
  const copies = tempDir();
  const observe = () =>
    sh(
      `git log --format='%T %s'; git ls-files -s; git status --porcelain -uall; git diff; git branch; git worktree list --porcelain | grep ^worktree; cat .env; ls ${state}/worktrees ${state}/merging 2>&1 | grep -v 'merging' | grep . || true`,
    );
  const moment = `to=${copies}/$(ls ${copies} | wc -l | tr -d ' '); mkdir $to; cp -a ${project} $to/project; cp -a ${home} $to/home`;
  const { exitCode, stderr } = await interfere(place, args, { git: gitWith(WRITING_CALLS, '$MOMENT'), moment });
  expect(exitCode, stderr).toBe(0);
  const ending = observe();
  expect(readdirSync(copies).length).toBeGreaterThan(2);
  for (const step of readdirSync(copies)) {
    const copy = join(copies, step);
    sh(`find ${project} ${home} -mindepth 1 -delete; cp -a ${copy}/project/. ${project}; cp -a ${copy}/home/. ${home}`);
    afterKill();
    await again();
    expect(observe(), `step ${step}`).toBe(ending);
  }
}

function usedProject() {
  const place = landingProject({ '.gitignore': '.env\n', 'gone.txt': 'x\n' });
  place.write({ '.env': 'KEY=1\n' });
  return place;
}

/** The command in a message that removes git's lock. */
const cureIn = (message: unknown) => /`(rm .*\.lock)`/.exec(String(message))[1];

test('merge survives, also while it renames a file that holds uncommitted work', { timeout: 300_000 }, async () => {
  const place = usedProject();
  const run = await place.inWorktree({ 'a.txt': null, 'z.txt': lines({ 1: 'agent' }) });
  place.commit({ 'c.txt': 'c\n' });
  place.write({ 'a.txt': lines({ 9: 'mine' }), 'mine.txt': 'mine\n' });
  const isKept = () => expect(place.sh('cat [az].txt')).toContain('mine');
  await killAtEveryStep(place, ['merge'], isKept, () => place.merge(run));
  expect(place.read('z.txt')).toBe(lines({ 1: 'agent', 9: 'mine' }));
});

test('undo survives', async () => {
  const place = usedProject();
  place.write({ 'a.txt': 'mine\n' });
  const run = await place.run(async (agent) => {
    await agent.edit({ 'a.txt': 'agent\n', 'b.txt': 'b\n' });
    await agent.within(() => place.sh('rm .env; git rm -q gone.txt; git commit -qm agent'));
    await agent.stop();
  });
  const isWhole = () => expect(place.read('a.txt')).toMatch(/^(mine|agent)\n$/);
  await killAtEveryStep(place, ['undo'], isWhole, () => place.undo(run));
  expect(place.sh('git log --format=%s; git status --porcelain; cat a.txt .env')).toBe('start\n M a.txt\nmine\nKEY=1');
});

test('clean survives, and names a lock that a killed git has left', async () => {
  const place = usedProject();
  const [kept, empty] = [await place.inWorktree({ 'b.txt': 'b\n' }), await place.inWorktree({})];
  place.write({ [`.git/refs/heads/${empty.worktree.branch}.lock`]: '' });
  place.sh(cureIn((await place.clean())[0].reason));
  const isKept = () => expect(place.sh(`cat ${kept.worktree.path}/b.txt`)).toBe('b');
  await killAtEveryStep(place, ['clean'], isKept, place.clean);
  expect(place.sh('git branch --format="%(refname:short)"')).toBe(`${kept.worktree.branch}\nmain`);
});

test('killed between two renames, and then with its git, merge says how to go on, and so does undo', async () => {
  const place = usedProject();
  const { sh, write, read } = place;
  const inPlace = await place.run(writing({ 'c.txt': 'c\n' }));
  const run = await place.inWorktree({ 'a.txt': lines({ 1: 'agent' }), 'b.txt': 'b\n' });
  write({ 'a.txt': lines({ 9: 'mine' }) });
  const moment = 'case $1 in */b.txt) kill -KILL $PPID;; esac';
  expect((await interfere(place, ['merge'], { moment })).signal).toBe('SIGKILL');
  expect(sh('git status --porcelain')).toBe('M a.txt\n?? c.txt');

  // Git takes the lock and waits for input that never comes.
  const pipe = join(tempDir(), 'pipe');
  const step = `mkfifo ${pipe}; git "$@" <${pipe} & exec 3>${pipe}; until [ -e .git/index.lock ]; do sleep 0.02; done; kill -KILL $PPID $!; exit`;
  expect((await interfere(place, ['merge'], { git: gitWith('" "*--index-info*', step) })).signal).toBe('SIGKILL');
  const refusal = await place.merge(run).catch(String);
  expect(await place.undo(inPlace).catch(String)).toBe(refusal);
  expect(read('c.txt')).toBe('c\n');

  sh(cureIn(refusal));
  expect(await place.merge(run)).toMatchObject({ outcome: 'merged' });
  expect([read('a.txt'), sh('git status --porcelain')]).toEqual([
    lines({ 1: 'agent', 9: 'mine' }),
    'M a.txt\n?? c.txt',
  ]);
});

test('killed while it moves the worktree, merge --resolve can be run again, and saves an edit made meanwhile', async () => {
  const place = usedProject();
  const { sh } = place;
  const run = await place.inWorktree({ 'a.txt': lines({ 1: 'agent' }), 'b.txt': 'b\n' });
  place.commit({ 'a.txt': lines({ 1: 'user' }) });
  const moment = 'case $1 in */b.txt) kill -KILL $PPID;; esac';
  expect((await interfere(place, ['merge', '--resolve'], { moment })).signal).toBe('SIGKILL');
  await expect(place.resume(run.runId, writing({}))).rejects.toThrow(`chaperone merge ${run.runId} --resolve`);
  sh(`echo by hand > ${run.worktree.path}/notes.txt`);

  const resolve = ({ resume }) => place.resume(resume, writing({ 'a.txt': 'both\n' }));
  expect(await place.merge(run, { resolve })).toMatchObject({ outcome: 'merged' });
  expect(sh('cat a.txt b.txt; git show refs/chaperone/before-merge@{1}:notes.txt')).toBe('both\nb\nby hand');
});
