import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkAgentsList, requestForGoal } from '../../src/backlog/from-goal.js';
import { runFolder } from '../../src/journal/folders.js';
import { openEndedRun } from '../../src/landing/ended-run.js';
import { refuseUnmergeable } from '../../src/landing/merge.js';
import { undoRun } from '../../src/landing/undo.js';
import { judgeListWriter } from '../../src/policy/list-writer.js';
import { loadPolicy } from '../../src/policy/load.js';
import { renderText } from '../../src/report/text.js';
import { superviseRequest } from '../../src/run/supervise.js';
import { findWorkingRun } from '../../src/runs/query.js';
import { chaperone } from '../support/cli.js';
import { type Actor, fakeAgent, fakeProject, running } from '../support/fake-agent.js';
import { tempDir } from '../support/temp.js';

const LIST = 'tasks:\n  - id: one\n    task: Do it\n';
const SECRET = 'q8Zr4TxW1mNb7Kc2Vd9L';
const fenced = (text: string) => `\`\`\`yaml\n${text}\`\`\``;

function planning(files: Record<string, string> = {}) {
  const p = fakeProject(files);
  const supervise = (request, script: (agent: Actor) => Promise<unknown>) =>
    superviseRequest(request, { env: p.env, checkList: checkAgentsList, configureAgent: fakeAgent(script) });
  const plan = (script: (agent: Actor) => Promise<unknown>, { flags = {}, output = undefined } = {}) =>
    supervise(
      requestForGoal({ goal: 'Tidy up', project: p.project, output, flags: { sandbox: false, ...flags } }),
      script,
    );
  return { ...p, supervise, plan, changed: () => p.sh('git status --porcelain --ignored') };
}

test.each([
  ['tasks:\n  - task: a\n    verify: "true"\n', 'task 1 sets verify'],
  ['tasks:\n  - &a { task: a, sandbox: false, done: true }\n  - { <<: *a, done: false }\n', 'task 2 sets sandbox'],
  ['tasks:\n  - task: a\n    <<: { policy: trusting }\n', 'task 1 sets policy'],
  ['verify: "true"\ntasks: [a]\n', 'backlog.yaml:1:'],
  ['tasks:\n  - task: a\n    needs: b\n', 'backlog.yaml:2:'],
  ['tasks:\n  - task: a\n    done: true\n', 'every task is marked as done'],
  ['tasks: []\n', 'no task'],
])('%j goes back to the agent', (text, problem) => {
  expect(checkAgentsList(text)).toContain(problem);
});

test('under the loosest policy the agent reads, and does nothing else', () => {
  const project = tempDir({ 'a.txt': '', 'edit.sed': '' });
  const policy = loadPolicy('trusting', {});
  const decide = (tool: string, input = {}) => judgeListWriter(policy, { tool, input }, { project });
  const isAllowed = (command: string) => decide('Bash', { command }).decision !== 'deny';
  const reading = [
    ...['cat a.txt | wc -l', 'git log --oneline', 'find . -name "*.ts" 2>/dev/null', 'sed -n 1p a.txt'],
    ...['git ls-files | xargs grep a', 'for f in *.txt; do sed -n 1p "$f"; done', 'GIT_TRACE=1 git log'],
  ];
  const others = [
    ...['echo a > /tmp/a', 'npm test', 'git add .', 'git diff --output=a', 'find . -delete', 'ls | xargs touch'],
    ...['sed -i s/a/b/ a.txt', 'sed -nf edit.sed a.txt', 'file -C -m a.txt', 'tree -R -L 1', 'sort -o a.txt a.txt'],
    ...['GIT_EXTERNAL_DIFF=./a.txt git diff', 'terraform apply', '$(cat a.txt)'],
    ...['find . $(cat a.txt)', 'cat a.txt | xargs sed -n', 'git diff $(cat a.txt)', 'GIT_TRACE=/tmp/a git log'],
  ];
  expect([...reading, ...others].filter(isAllowed)).toEqual(reading);
  for (const tool of ['Agent', 'EnterWorktree', 'mcp__db__query']) expect(decide(tool).decision).toBe('deny');
  expect(decide('Write', { file_path: 'acceptance/plan.md' }).rule).toBe('built in: backlog plan');
  expect(decide('Read', { file_path: '.env' })).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining('secret'),
  });
});

test('faults go back, a long list is written whole, and nothing else of the settings or the checkout is touched', async () => {
  const settings =
    'verify: touch checked\nsetup: touch set-up\nworktree: true\nplan: always\nartifacts: out\nreview: true\n';
  const p = planning({ 'chaperone.yaml': settings, '.gitignore': '.env\n', '.env': `API_TOKEN=${SECRET}\n` });
  const long = `${LIST}  - |\n${'    More words.\n'.repeat(2000)}    STATUS: blocked\n`;
  const told: string[] = [];
  const result = await p.plan(async (agent) => {
    await agent.edit({ 'backlog.yaml': LIST });
    const faulty = [fenced(`${LIST}    verify: "true"\n`), fenced(`${LIST}  - Use ${SECRET}\n`)];
    for (const message of [...faulty, `${fenced(LIST)}\nSTATUS: incomplete`]) {
      told.push((await agent.stop(message)).reason);
    }
    await agent.stop(`NOTES:\n- No docs.\n\n${fenced(long)}`);
  });
  expect(told).toEqual(
    ['task one sets verify', 'holds a secret', 'incomplete'].map((text) => expect.stringContaining(text)),
  );
  expect(result).toMatchObject({
    reason: 'listed',
    task: 'Plan a backlog: Tidy up',
    nextStep: 'chaperone backlog run backlog.yaml',
    fixRounds: 3,
    checks: [],
    notes: ['No docs.'],
    warnings: [],
    changes: { files: [{ path: 'backlog.yaml', status: 'added' }] },
  });
  expect([p.read('backlog.yaml'), p.changed()]).toEqual([long, '?? backlog.yaml\n!! .env']);
  expect(readFileSync(result.artifacts.journal, 'utf8')).not.toContain(SECRET);
  expect(renderText(result)).not.toMatch(/unknown|unverified/i);

  const run = await openEndedRun(runFolder(p.state, result.runId), p.env);
  expect(() => refuseUnmergeable(run, true)).toThrow('has no work to hand on');
  expect(await undoRun(run, { folder: p.project }, { env: p.env })).toMatchObject({ files: ['backlog.yaml'] });
});

test('a question and a bad list can be resumed, still only reading, and a name taken meanwhile loses nothing', async () => {
  const p = planning();
  const worked = await p.run(running());
  const asked = await p.plan((agent) => agent.stop('STATUS: blocked Which API?'), { flags: { fixRounds: 0 } });
  expect(asked).toMatchObject({ reason: 'needs_answer', question: 'Which API?' });
  expect(findWorkingRun(p.state, undefined, p.project).id).toBe(worked.runId);
  await expect(p.resume(asked.runId, running())).rejects.toThrow('is one of `backlog plan`');

  const bad = await p.supervise({ resume: asked.runId, flags: {}, message: 'The old one' }, async (agent) => {
    expect(agent.briefing.prompt).toContain('The old one');
    await agent.edit({ made: '' });
    await agent.stop('Done.');
  });
  expect(bad).toMatchObject({ verdict: 'FAIL', reason: 'bad_list', sessionId: asked.sessionId });
  expect(existsSync(join(p.project, 'made'))).toBe(false);

  const late = await p.supervise({ resume: bad.runId, flags: {}, acceptChanges: true }, async (agent) => {
    writeFileSync(join(p.project, 'backlog.yaml'), 'mine');
    await agent.stop(fenced(LIST));
  });
  const kept = join(runFolder(p.state, late.runId).dir, 'list.yaml');
  expect(late).toMatchObject({ reason: 'list_not_written', nextStep: `chaperone backlog run ${kept} --dry-run` });
  expect([p.read('backlog.yaml'), readFileSync(kept, 'utf8')]).toEqual(['mine', LIST]);
});

test('a file that cannot be used is refused before there is a run', async () => {
  const p = planning({ 'taken.yaml': '' });
  p.sh('ln -s nowhere link.yaml');
  const refusals = {
    'taken.yaml': 'overwrites nothing',
    'link.yaml': 'overwrites nothing',
    'TODO.md': 'would not be read as YAML',
    '-': 'would not be read as YAML',
    'chaperone.yaml': 'would be read as settings',
    'no/list.yaml': 'no such folder',
  };
  for (const [output, error] of Object.entries(refusals)) {
    await expect(p.plan(running(), { output })).rejects.toThrow(error);
  }
  await expect(p.plan(running(), { flags: { screenOnly: true } })).rejects.toThrow('cannot keep the agent');
  expect(existsSync(p.state)).toBe(false);
});

test('a supervised agent cannot start it', async () => {
  const p = planning();
  const env = { ...p.env, CHAPERONE_RUN_0123456789ab: '1' };
  const { exitCode, stderr } = await chaperone(['backlog', 'plan', 'Tidy up'], { cwd: p.project, env });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('only a person may run `chaperone backlog plan`')]);
});
