// What a person does during a run, and after it.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/core/agent-names.js';
import { bash, DONE, gate, scenario } from '../support/scenario.js';
import { inFolder, write } from './support.js';

describe.each(AGENT_NAMES)('%s', (on) => {
  test('wait returns for a held call, and each answer covers that call alone', async () => {
    const deploy = bash('kubectl apply -f .');
    const s = await scenario({ on, script: [deploy, deploy, deploy, DONE] });
    const runId = await s.detach(['--on-escalate', 'wait']);
    const answered: number[] = [];

    for (const answer of ['approve', 'deny', 'approve']) {
      const { exitCode, data } = await s.json(['wait', runId]);
      expect([exitCode, data.state, data.pending.length]).toEqual([5, 'waiting', 1]);
      const [{ callId }] = data.pending;
      if (answer === 'deny') expect((await s.cli(['approve', runId, '--call', String(answered[0])])).exitCode).toBe(2);
      const after = await s.json([answer, runId, '--call', String(callId), '-m', `Said with ${answer}`]);
      expect(after.data.pending).not.toContainEqual(expect.objectContaining({ callId }));
      answered.push(callId);
    }
    expect(await s.json(['wait', runId])).toMatchObject({ exitCode: 0, data: { decisions: { escalated: 3 } } });
    expect(s.ran()).toEqual(['kubectl apply -f .', 'kubectl apply -f .']);
    expect(s.told()[2]).toContain('Said with deny');
  });

  test('an approval shows its folder, and holds in no other', async () => {
    const s = await scenario({
      on,
      files: { 'staging/main.tf': '', 'prod/main.tf': '' },
      script: (project) => [
        ...['staging', 'prod', 'staging'].flatMap((name) => inFolder(on, join(project, name), 'terraform apply')),
        DONE,
      ],
    });
    const first = await s.run();
    expect(first).toMatchObject({ reason: 'policy', trigger: 'in staging/: terraform apply' });
    const { data } = await s.json(['resume', first.runId, '--approve', '--on-escalate', 'defer']);
    expect(s.told()[2]).toMatch(/folder staging alone[\s\S]*as written:\nterraform apply/);
    expect([data.denials.map(({ call }) => call), s.ran()]).toEqual([
      ['in prod/: terraform apply'],
      ['terraform apply'],
    ]);
  });

  test("a question ends the run, and the reply goes on in the agent's conversation", async () => {
    const s = await scenario({
      on,
      script: [{ text: 'Bytes or entries?\n\nSTATUS: blocked' }, bash('echo entries > unit'), DONE],
    });
    const first = await s.run([], 'Limit the cache');
    expect(first).toMatchObject({ exitCode: 3, reason: 'needs_answer', sessionId: expect.any(String) });
    const { data } = await s.json(['resume', '-m', 'Count entries']);
    expect(data).toMatchObject({
      ...{ verdict: 'PASS', resumedFrom: first.runId, sessionId: first.sessionId },
      usage: { inputTokens: 200, outputTokens: 40 },
    });
    expect(s.model.requests[1].conversation).toMatch(/Limit the cache.*Bytes or entries\?.*Count entries/s);
    expect([s.read('unit'), s.processes()]).toEqual(['entries\n', []]);
  });

  test("the user's commit and draft are no part of the run, and survive its undo", async () => {
    const thinking = gate();
    const { run, json, sh, asked } = await scenario({
      on,
      defaults: true,
      script: (p) => [bash('echo one > one.txt'), thinking.before(write(p, 'two.txt')), DONE],
    });
    const running = run();
    await asked(2);
    sh('echo mine > mine.txt; git add mine.txt; git commit -qm mine; echo draft > draft.md');
    thinking.open();
    const { changes } = await running;
    expect([changes.files.map(({ path }) => path), changes.commits]).toEqual([['one.txt', 'two.txt'], []]);
    expect((await json(['undo'])).data).toMatchObject({ files: ['one.txt', 'two.txt'], notes: [] });
    expect(sh('git log --format=%s; git status --porcelain')).toBe('mine\nstart\n?? draft.md\n');
  });
});
