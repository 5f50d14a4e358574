import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { type ModelRequest, startScriptedModel } from '../../src/demo/model.js';
import { cliPath, repository } from '../support/cli.js';
import { bash, claude, DONE, gate, scenario } from '../support/scenario.js';
import { writeFiles } from '../support/temp.js';

/** Puts the built command on the scenario's PATH. */
function install(root: string) {
  writeFiles(root, { 'bin/chaperone': `#!/bin/sh\nexec '${process.execPath}' '${cliPath}' "$@"\n` });
}

test("a detached run outlives its caller's process group, and keeps its folder to itself", async () => {
  const work = gate();
  const s = await scenario({ script: [work.before(bash('touch made')), DONE] });
  const args = ['-c', '"$@"; kill -KILL 0', 'sh', process.execPath, cliPath, ...s.runArgs(['--detach', '--json'])];
  const caller = await execa('/bin/sh', args, {
    cwd: s.project,
    env: s.env,
    extendEnv: false,
    detached: true,
    reject: false,
  });
  expect(caller.signal).toBe('SIGKILL');
  const { runId } = JSON.parse(caller.stdout);
  await s.asked(1);

  const running = { runId, state: 'running', stage: 'implement', verdict: null };
  expect(await s.json(['status', runId])).toMatchObject({ data: running });
  expect(await s.json(['wait', runId, '--for', '200ms'])).toMatchObject({ exitCode: 5, data: running });
  for (const flags of [[], ['--detach', '--json']]) {
    const second = await s.cli(s.runArgs(flags));
    expect(second).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining(`run ${runId} is live`) });
  }

  work.open();
  const passed = { runId, verdict: 'PASS', changes: { files: [{ path: 'made' }] } };
  expect(await s.json(['wait'])).toMatchObject({ exitCode: 0, data: passed });
  await expect.poll(s.processes).toEqual([]);
});

test("worktree runs work side by side, under the main checkout's policy and settings", async () => {
  const allAtWork = gate();
  const atWork = new Set<string>();
  const work = async ({ conversation, news }: ModelRequest) => {
    const name = /Write (one|two)\.txt/.exec(conversation)?.[1] ?? '';
    if (news.includes('Not in this house')) return bash(`cp prepared ${name}.txt`);
    if (atWork.has(name)) return DONE;
    if (atWork.add(name).size === 2) allAtWork.open();
    return allAtWork.opened.then(() => bash('touch forbidden'));
  };
  const s = await scenario({ script: [work], files: { 'chaperone.yaml': 'policy: trusting\n' } });
  // Neither is committed, so the worktrees hold the looser settings.
  writeFiles(s.project, {
    'chaperone.yaml': 'policy: own.yaml\nfixRounds: 0\n',
    'own.yaml': 'extends: balanced\ndeny:\n  - command: touch\n    reason: Not in this house.\n',
  });
  const flags = ['--worktree', '--setup', 'echo ready > prepared', '--verify', 'grep ready one.txt'];
  flags.push('--artifacts', join(s.root, 'out'));
  const ids = await Promise.all(['one', 'two'].map((name) => s.detach(flags, `Write ${name}.txt`)));

  const { exitCode, data } = await s.json(['wait', ...ids]);
  const baseCommit = s.sh('git rev-parse HEAD').trim();
  expect(exitCode).toBe(1);
  expect(data).toMatchObject(
    [
      ['one.txt', 'PASS'],
      ['two.txt', 'FAIL'],
    ].map(([path, verdict], index) => ({
      verdict,
      fixRounds: 0,
      decisions: { denied: 1 },
      worktree: { branch: `chaperone/${ids[index]}`, baseCommit },
      changes: { files: [{ path }] },
    })),
  );
  expect(existsSync(join(data[0].worktree.path, 'forbidden'))).toBe(false);
  expect(s.list('.')).toEqual(['.git', 'README.md', 'chaperone.yaml', 'own.yaml']);
  s.sh(`git apply '${data[0].artifacts.patch}'`);
  expect(s.read('one.txt')).toBe('ready\n');
});

test('an outer Claude Code loads the skill and starts a run from its Bash tool, which outlives it', async () => {
  const work = gate();
  const skill = readFileSync(join(repository, 'skills/chaperone/SKILL.md'), 'utf8');
  const s = await scenario({
    script: [work.before(bash('touch made')), DONE],
    files: {
      'chaperone.yaml': `claude: ${claude}\nverify: test -f made\n`,
      '.claude/skills/chaperone/SKILL.md': skill,
    },
  });
  install(s.root);
  const outer = await startScriptedModel([
    { calls: [{ tool: 'Skill', input: { skill: 'chaperone' } }] },
    bash(`ANTHROPIC_BASE_URL=${s.model.url} chaperone run --detach --json --strict 'Make it'`),
    bash('chaperone wait --for 100ms --json'),
    { text: 'Delegated.' },
  ]);
  onTestFinished(outer.close);
  const args = ['--allowedTools', 'Bash,Skill', '--permission-mode', 'default', '-p', 'Delegate'];
  const env = { ...s.env, ANTHROPIC_BASE_URL: outer.url };
  await execa(claude, args, { cwd: s.project, env, extendEnv: false, stdin: 'ignore' });
  const [, loaded, started, waited] = outer.requests.map(({ news }) => news);
  expect(loaded).toContain('chaperone run --detach');
  expect(waited).toContain('Exit code 5');

  work.open();
  const { data } = await s.json(['wait', /"runId": "(\w+)"/.exec(started)?.[1] ?? started]);
  expect(data.verdict).toBe('PASS');
  // The tokens come from the transcript, which a Claude Code that takes itself for a child does not write.
  expect(data.usage.outputTokens).toBeGreaterThan(0);
});
