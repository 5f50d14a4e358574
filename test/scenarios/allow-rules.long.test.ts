import { appendFileSync, chmodSync, lstatSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listRunFolders } from '../../src/journal/folders.js';
import { readView } from '../../src/journal/read.js';
import { chaperone, cliPath, repository } from '../support/cli.js';
import { type Actor, fakeProject } from '../support/fake-agent.js';
import { inTerminal } from '../support/person.js';

const POLICY = 'policies/command_policy.yaml';

function project(files = {}) {
  const p = fakeProject(files);
  const cli = (args: string[], env = {}) => chaperone(args, { cwd: p.project, env: { ...p.env, ...env } });
  const json = async (...args: string[]) => JSON.parse(String((await cli([...args, '--json'])).stdout));
  const views = () => listRunFolders(p.state).map((folder) => readView(folder));
  const untilHeld = (call: string) =>
    expect.poll(() => views().flatMap((view) => view?.held ?? [])[0]?.call).toBe(call);
  /** A run that tries these commands, and fails its check until the file `done` exists. */
  const refused = (commands: string[], flags = {}) => {
    const script = async (agent: Actor) => {
      for (const command of commands) await agent.bash(command);
      await agent.stop();
    };
    return p.run(script, { verify: 'test -e done', fixRounds: 0, ...flags });
  };
  /** Resumes with no flag, and gives the answers to these commands and the reason of the verdict. */
  async function retry(runId: string, commands: string[]) {
    const answers: string[] = [];
    const { reason } = await p.resume(runId, async (agent) => {
      for (const command of commands) answers.push((await agent.bash(command)).kind);
      writeFileSync(join(agent.workspace, 'done'), '');
      await agent.stop();
    });
    return [...answers, reason];
  }
  return { ...p, cli, json, untilHeld, refused, retry };
}

describe('allow', () => {
  test.each([false, true])(
    '--yes takes what the default refused, and the next step works (worktree: %s)',
    async (worktree) => {
      const p = project();
      const { runId } = await p.refused(['frob a', 'frob a', 'git push', 'frob > chaperone.yaml'], { worktree });
      expect((await p.cli(['allow'])).stdout).toMatch(/frob a {2}\(2 times\)[\s\S]*Nothing was written[\s\S]*--yes/);
      expect(p.sh('ls')).not.toContain('policies');

      expect(await p.json('allow', '--yes')).toMatchObject({
        created: true,
        written: [{ exact: 'frob a' }],
        offers: [
          { call: 'frob a', accepted: true },
          { call: 'git push', rules: [{ exact: 'git push' }], accepted: false },
          { rules: [], obstacle: expect.stringContaining('protected files') },
        ],
        nextStep: `chaperone resume ${runId}`,
      });
      expect(p.read(POLICY)).toMatch(/^#.*\nextends: balanced\nallow:\n {2}- exact: frob a\n$/);
      expect(await p.json('allow', '--yes')).toMatchObject({ written: [], nextStep: `chaperone resume ${runId}` });
      expect(await p.retry(runId, ['frob a', 'frob a b', 'git push'])).toEqual(['allow', 'deny', 'deny', 'verified']);
    },
  );

  test('at a terminal it asks about each call, and a yes can overrule a named rule', async () => {
    const p = project({ 'team.yaml': '# Ours\nextends: balanced\n' });
    p.sh(`mkdir policies && ln -s ../team.yaml ${POLICY}`);
    chmodSync(join(p.project, 'team.yaml'), 0o640);
    const { runId } = await p.refused(['frob a', 'git push origin docs']);
    const person = inTerminal(p, ['allow']);
    await person.sees(/new rule +exact: frob a\n +Allow it\?/);
    await person.answers('\r', /refused by +deny: git push.*\n.*exact: git push origin docs\n +Allow it\?/);
    await person.answers('y\r', new RegExp(`Added 1 rule to ${POLICY}.\\nNext: chaperone resume ${runId}\\n`));
    expect(p.read('team.yaml')).toBe('# Ours\nextends: balanced\nallow:\n  - exact: git push origin docs\n');
    expect([
      lstatSync(join(p.project, POLICY)).isSymbolicLink(),
      statSync(join(p.project, POLICY)).mode & 0o777,
    ]).toEqual([true, 0o640]);
    expect(await p.retry(runId, ['git push origin docs', 'frob a'])).toEqual(['allow', 'deny', 'verified']);
  });

  test.each([
    [{ 'acceptance/run_allowed.sh': '' }, {}, 'command_policy', []],
    [{}, { policy: 'strict' }, 'strict', [expect.stringContaining('leave out --policy')]],
    [{ 'chaperone.yaml': 'policy: strict\n' }, {}, 'strict', [expect.stringContaining('remove the setting')]],
  ])('a new file extends what the run had: %j %j', async (files, flags, preset, notes) => {
    const p = project(files);
    const { runId } = await p.refused(['frob a'], flags);
    expect(await p.json('allow', '--yes')).toMatchObject({ notes, nextStep: `chaperone resume ${runId}` });
    expect(p.read(POLICY)).toContain(`\nextends: ${preset}\n`);
    expect(await p.retry(runId, ['frob a'])).toEqual(['allow', 'verified']);
  });

  test.each([
    [{ [POLICY]: 'classification:\n  a: { patterns: ["^ls"], action: \'submit "y"\' }\n' }, {}, 'ordered regexes'],
    [{}, { policy: 'trusting' }, 'a preset takes no rules'],
  ])('says why it cannot write: %j %j', async (files, flags, cause) => {
    const p = project(files);
    await p.refused(['git push'], flags);
    expect(await p.cli(['allow', '--yes'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
    expect(p.sh('git status --porcelain policies')).toBe('');
  });

  test('a host that the sandbox refused gets a fetch rule', async () => {
    const p = project();
    await p.run(async (agent) => {
      for (const [host, flag] of [
        ['a.example', '--allow-host a.example'],
        ['localhost', '--allow-port 5432'],
        ['b.example', null],
      ]) {
        agent.host.supervisor.observe({ type: 'host_refused', host, flag });
      }
      await agent.stop();
    });
    expect(await p.json('allow', '--yes')).toMatchObject({ written: [{ fetch: 'a.example' }], nextStep: null });
  });

  test.each([
    ['allow', '--yes'],
    ['approve', '--always'],
  ])('a process of a run cannot use %s %s', async (...args) => {
    const p = project();
    const { checks } = await p.run((agent) => agent.stop(), {
      verify: `node ${cliPath} ${args.join(' ')}`,
      fixRounds: 0,
    });
    expect(checks).toMatchObject([{ exitCode: 2, outputTail: expect.stringContaining('only a person') }]);
  });

  test('it does not excuse a change to the policy that it did not make', async () => {
    const p = project({ [POLICY]: 'extends: balanced\n' });
    const { runId } = await p.refused(['frob a']);
    appendFileSync(join(p.project, POLICY), 'deny: [ls]\n');
    expect((await p.json('allow', '--yes')).nextStep).toBe(`chaperone resume ${runId} --accept-changes`);
    expect(await p.retry(runId, [])).toEqual(['tampered']);
  });

  test('it leaves the policy alone while a live run protects it', async () => {
    const p = project({ [POLICY]: 'extends: balanced\n' });
    const { runId } = await p.refused(['frob a']);
    const errors = [];
    const script = async (agent: Actor) => {
      for (const args of [[runId], []]) errors.push((await p.cli(['allow', '--yes', ...args])).stderr);
      await agent.stop();
    };
    expect((await p.run(script, { worktree: true })).reason).toBe('verified');
    expect(errors).toEqual([expect.stringContaining('for tampering'), expect.stringContaining('still live')]);
  });

  test('killed before any of its writes, it loses nothing, and running it again finishes the job', async () => {
    const [before, after] = ['# Ours\nextends: balanced\n', '# Ours\nextends: balanced\nallow:\n  - exact: frob a\n'];
    const p = project({ [POLICY]: before });
    const { runId } = await p.refused(['frob a']);
    const [{ journal }] = listRunFolders(p.state);
    const events = readFileSync(journal);
    const NODE_OPTIONS = `--require ${join(repository, 'test/support/kill-at-write.cjs')}`;
    const left = new Set<string>();
    for (let at = 1, signal = 'SIGKILL'; signal === 'SIGKILL'; at++) {
      writeFileSync(join(p.project, POLICY), before);
      writeFileSync(journal, events);
      ({ signal } = await p.cli(['allow', '--yes'], { NODE_OPTIONS, KILL_AT: String(at) }));
      if (signal) left.add(p.read(POLICY));
    }
    expect([...left]).toEqual([before, after]);
    expect([p.read(POLICY), readdirSync(join(p.project, 'policies'))]).toEqual([after, ['command_policy.yaml']]);

    // This is what a kill between the file and the journal leaves.
    writeFileSync(journal, events);
    expect((await p.json('allow', '--yes')).nextStep).toBe(`chaperone resume ${runId} --accept-changes`);
  }, 60_000);
});

describe('approve --always', () => {
  test.each([
    [{}, false],
    [{ [POLICY]: 'extends: balanced # ours\n' }, false],
    [{ [POLICY]: 'extends: balanced # ours\n' }, true],
  ])(
    'holds for the rest of the run and for a resume, and is no tampering: %j, worktree %s',
    async (files, worktree) => {
      const p = project(files);
      const answers = [];
      const script = async (agent: Actor) => {
        const twins = [agent.bash('kubectl apply -f a'), agent.bash('kubectl apply -f a')];
        answers.push(...(await Promise.all(twins)), await agent.bash('kubectl apply -f a'));
        answers.push(await agent.bash(`echo >> ${join(p.project, POLICY)}`));
        await agent.stop();
      };
      const run = p.run(script, { onEscalate: 'wait', worktree });
      await p.untilHeld('kubectl apply -f a');
      expect((await p.cli(['approve', '--always'])).stdout).toMatch(/Added to .*\n {2}exact: kubectl apply -f a$/);
      const { reason, runId } = await run;
      expect([...answers.map(({ kind }) => kind), reason]).toEqual(['allow', 'allow', 'allow', 'deny', 'verified']);
      expect(await p.retry(runId, ['kubectl apply -f a'])).toEqual(['allow', 'verified']);
    },
  );

  test.each([POLICY, 'chaperone.yaml'])('a later change to %s is still tampering', async (file) => {
    const p = project();
    const script = async (agent: Actor) => {
      await agent.bash('kubectl apply');
      appendFileSync(join(p.project, file), '# changed\n');
      await agent.stop();
    };
    const run = p.run(script, { onEscalate: 'wait' });
    await p.untilHeld('kubectl apply');
    await p.cli(['approve', '--always']);
    expect(await run).toMatchObject({ reason: 'tampered', trigger: file });
  });

  test('the new rule does not count as work of the agent', async () => {
    const p = project();
    const script = async (agent: Actor) => {
      await agent.bash('kubectl apply');
      await agent.stop();
    };
    const run = p.run(script, { onEscalate: 'wait', strict: true, fixRounds: 0 });
    await p.untilHeld('kubectl apply');
    await p.cli(['approve', '--always']);
    expect((await run).reason).toBe('no_changes');
  });

  test('an earlier change to the policy is not excused, and the call still waits', async () => {
    const p = project({ [POLICY]: 'extends: balanced\n' });
    const script = async (agent: Actor) => {
      appendFileSync(join(p.project, POLICY), 'default: allow\n');
      await agent.bash('kubectl apply');
      await agent.stop();
    };
    const run = p.run(script, { onEscalate: 'wait' });
    await p.untilHeld('kubectl apply');
    expect(await p.cli(['approve', '--always'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('began with'),
    });
    expect((await p.cli(['approve'])).exitCode).toBe(0);
    expect((await run).reason).toBe('tampered');
  });
});

test('attach shows each held call with its reason, and a key answers it', async () => {
  const p = project({ [POLICY]: 'extends: balanced\nescalate:\n  - command: frob\n    reason: It costs money.\n' });
  const answers = [];
  const script = async (agent: Actor) => {
    for (const name of ['one', 'two', 'three', 'three']) answers.push((await agent.bash(`frob ${name}`)).kind);
    await agent.stop();
  };
  const run = p.run(script, { onEscalate: 'wait' });
  await p.untilHeld('frob one');
  const person = inTerminal(p, ['attach']);
  await person.sees(/a call waits for you.\n\n {2}frob one\n\nIt costs money.\n\n {2}y /);
  await person.presses('y', /^ {2}frob one$/m);
  await person.presses('n', /^ {2}frob two$/m);
  await person.sees(/^ {2}frob three$/m);
  await expect.poll(() => answers.length > 2 || person.types('a'), { interval: 1000 }).toBe(true);
  expect([(await run).reason, answers]).toEqual(['verified', ['allow', 'deny', 'allow', 'allow']]);
  expect([await person.exitCode(), await person.isRestored()]).toEqual([0, true]);
  expect(person.screen()).toContain('PASS');
  expect(p.read(POLICY)).toContain('exact: frob three');
});
