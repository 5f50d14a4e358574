import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect } from 'vitest';
import { startTemporal } from '../../bench/support/temporal.js';
import { scriptedEnvironment } from '../../src/demo/environment.js';
import { startScriptedModel } from '../../src/demo/model.js';
import { endProcesses } from '../../src/process/processes.js';
import { chaperone } from '../support/cli.js';
import { bash, claude, DONE, gate } from '../support/scenario.js';
import { writeFiles } from '../support/temp.js';

export const WORKER_SECRET = 'wk7f3a9c1e5b8d2046';
export const TEMPORAL_KEY = 'tk2c8e4a6f0b1d3957';

/** A limit for a hung test only. Much has to start before a remote run does. */
const PATIENT = { timeout: 90_000 };
const POLICY = 'extends: balanced\nescalate:\n  - command: frobnicate\n';
const WORKER_FLAGS = ['--jobs', '1', '--claude', claude, '--on-escalate', 'wait', '--no-sandbox', '--no-trials'];

/** A server, a bare remote, a scripted model, and machines that each have a clone, a home and a state folder. */
async function openFleet() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'chaperone-test-')));
  const remote = join(root, 'remote.git');
  const server = await startTemporal(root);
  const tasks = new Map<string, { commands: string[]; asked: number; hold?: Promise<void> }>();
  const model = await startScriptedModel([
    async ({ conversation }) => {
      const task = tasks.get(/Do the job (\w+)/.exec(conversation)[1]);
      task.asked++;
      await task.hold;
      const mending = /These files conflict|It conflicted in/.test(conversation) ? ['echo both > shared.txt'] : [];
      const wishes = new Set(conversation.match(/(?<=Also make )\w+/g));
      if (wishes.size === 0 && conversation.includes('Ask me')) return { text: 'Which file?\n\nSTATUS: blocked' };
      const commands = [...task.commands, ...mending, ...[...wishes].map((name) => `echo ${name} > ${name}.txt`)];
      const next = commands.findIndex((_, at) => !conversation.includes(`finished-${at}`));
      return next < 0 ? DONE : bash(`${commands[next]} && echo finished-${next}`);
    },
  ]);

  function machine(name: string, more: Record<string, string> = {}) {
    const [home, clone] = [join(root, name, 'home'), join(root, name, 'clone')];
    const base = scriptedEnvironment(home, model.url);
    const env = {
      ...{ ...base, PATH: `${home}/bin:${base.PATH}`, CHAPERONE_TEST_ROOT: root },
      ...more,
    };
    writeFiles(home, {
      '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n',
      'bin/frobnicate': `#!/bin/sh\nenv > '${root}/frobnicated'\necho "$DEPLOY_TOKEN"\n`,
      'policy.yaml': POLICY,
      '.claude.json': JSON.stringify({
        hasCompletedOnboarding: true,
        projects: { [clone]: { hasTrustDialogAccepted: true } },
        customApiKeyResponses: { approved: [base.ANTHROPIC_API_KEY.slice(-20)], rejected: [] },
      }),
    });
    mkdirSync(clone);
    const sh = (line: string) =>
      execFileSync('/bin/sh', ['-ec', line], { cwd: clone, env, encoding: 'utf8', stdio: 'pipe' }).trim();
    const cli = (args: string[], extra = {}) => chaperone(args, { cwd: clone, env: { ...env, ...extra } });

    /** A command that is watched while it runs. */
    function start(args: string[]) {
      const child = cli(args);
      let log = '';
      child.stderr.on('data', (text) => {
        log += text;
      });
      return { child, log: () => log, says: (text: string | RegExp) => expect.poll(() => log, PATIENT).toMatch(text) };
    }
    return { home, clone, env, sh, cli, start, state: join(home, '.local/state/chaperone') };
  }

  const coordinator = machine('coordinator');
  coordinator.sh(`git init -q --bare -b main ${remote}; git init -q -b main; echo Sample > README.md`);
  coordinator.sh(`git add -A; git commit -qm start; git remote add origin ${remote}; git push -q origin main`);

  function workerMachine(name: string) {
    const own = machine(name, { DEPLOY_TOKEN: WORKER_SECRET, TEMPORAL_API_KEY: TEMPORAL_KEY, TEMPORAL_TLS: 'false' });
    own.sh(`git clone -q ${remote} .`);
    const args = ['worker', '--temporal', server.address, '--policy', join(own.home, 'policy.yaml'), ...WORKER_FLAGS];
    let running: ReturnType<typeof own.start>;
    return {
      ...own,
      running: () => running,
      /** Unless it runs already. */
      async work() {
        const { exitCode, signalCode } = running?.child ?? {};
        if (exitCode !== null || signalCode !== null) running = own.start(args);
        await running.says('takes 1 job at a time');
      },
    };
  }
  const workers = [workerMachine('first'), workerMachine('second')];
  const runArgs = (list = '../list.md') => ['backlog', 'run', list, '--verify', 'test -f README.md', '--no-sandbox'];

  return {
    ...{ root, remote, server, model, coordinator, workers, runArgs },
    startWorkers: () => Promise.all(workers.map((worker) => worker.work())),
    /** The agent runs the commands, by default one that writes NAME.txt. With `held`, the model waits for `open`. */
    task(name: string, { commands = [`echo ${name} > ${name}.txt`], held = false } = {}) {
      const { open, opened } = gate();
      const task = { commands, asked: 0, hold: held ? opened : undefined };
      tasks.set(name, task);
      return {
        ...{ name, open },
        begun: () => expect.poll(() => task.asked, PATIENT).toBeGreaterThan(0),
        /** Those who wait go on waiting, and a new conversation does not. */
        openForOthers: () => Object.assign(task, { hold: undefined }),
      };
    },
    backlog(list: { name: string }[], flags: string[] = []) {
      writeFiles(join(root, 'coordinator'), {
        'list.md': list.map(({ name }) => `- [ ] Do the job ${name}\n`).join(''),
      });
      // The tests share the list's file, and none is the next night of another.
      return coordinator.start([...runArgs(), '--again', '--json', '--temporal', server.address, ...flags]);
    },
    /** The branch's new commits, by their subjects. */
    subjects: ({ baseCommit, branch }) =>
      coordinator.sh(`git log --format=%s ${baseCommit}..${branch}`).split('\n').sort(),
    remoteRefs: () => coordinator.sh(`git -C ${remote} for-each-ref --format='%(refname)'`).split('\n'),
    async close() {
      for (const worker of workers) worker.running()?.child.kill('SIGKILL');
      await endProcesses({ marker: `CHAPERONE_TEST_ROOT=${root}`, roots: [] });
      await server.kill();
      model.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** A server and its workers are slow to start, so the tests of a file share them. */
export async function shareFleet() {
  const fleet = await openFleet();
  afterAll(() => fleet.close());
  afterEach(async ({ task }) => {
    // The jobs of a test that failed would keep the workers from the next.
    if (task.result?.state === 'fail') await fleet.coordinator.cli(['backlog', 'stop']);
    expect(fleet.remoteRefs()).toEqual(['refs/heads/main']);
  });
  return fleet;
}

export async function resultOf({ child }, exitCode = 0) {
  const ended = await child;
  expect(ended.exitCode, ended.stderr).toBe(exitCode);
  return JSON.parse(ended.stdout);
}
