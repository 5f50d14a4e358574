// What is particular to a run in a worktree, with a fake agent.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { coordinate } from '../../src/backlog/coordinate.js';
import { createBacklog } from '../../src/backlog/create.js';
import { outcomeOf } from '../../src/backlog/local/outcome.js';
import { runFolder } from '../../src/journal/folders.js';
import { landingProject, lines, writing } from '../landing/support.js';
import { repositoryWith } from '../support/repository.js';
import { tempDir } from '../support/temp.js';

test("the agent may leave a folder that it has made, and may not write the user's checkout in the temp folder", async () => {
  const p = landingProject();
  const scratch = tempDir();
  const answers = [];
  const work = async (agent) => {
    answers.push(
      await agent.bash('mkdir web && cd web && true; cd ..; touch a'),
      await agent.bash('mkdir web web/src && cd web/src && npm test; cd ../..; touch a'),
      await agent.bash(`touch ${scratch}/a`),
      await agent.bash('npm test && cd web && true; cd ..; touch a'),
      await agent.bash('mkdir a.txt && cd a.txt && true; cd ..; touch a'),
      await agent.bash(`touch ${p.project}/a`),
      await agent.call('Write', { file_path: join(p.project, 'a.txt'), content: '' }),
    );
    await writing({ 'b.txt': 'b\n' })(agent);
  };
  await p.run(work, { worktree: true, maxDenials: 10 });
  expect(answers.map(({ kind }) => kind)).toEqual([...Array(3).fill('allow'), ...Array(4).fill('deny')]);
  expect(answers[3].reason).toContain('use a subshell');
});

test('under merge --resolve, markers in the files that conflicted go back to the agent and never pass', async () => {
  const p = landingProject();
  const run = await p.inWorktree({ 'a.txt': lines({ 1: 'agent' }) }, { fixRounds: 1 });
  p.commit({ 'a.txt': lines({ 1: 'user' }) });
  let told = '';
  let resumed: unknown;
  const leaveMarkers = async (agent) => {
    await agent.edit({ 'fixture.txt': `>>>>>>> ${'a1'.repeat(20)}\n` });
    told = (await agent.stop()).reason;
    await agent.stop();
  };
  async function resolve(request) {
    const result = await p.resume(request.resume, leaveMarkers);
    resumed = result;
    return result;
  }
  expect(await p.merge(run, { resolve })).toMatchObject({ outcome: 'unresolved' });
  expect(told).toContain('still hold conflict markers, so the work cannot be merged:\n- a.txt');
  expect(resumed).toMatchObject({ verdict: 'FAIL', reason: 'conflict_markers', trigger: 'a.txt' });
});

test('a change inside a submodule costs a backlog one run, and is left to a person', async () => {
  const p = landingProject();
  const library = repositoryWith({ 'lib.txt': 'old\n' });
  p.sh(`git -c protocol.file.allow=always submodule add -q ${library} lib && git commit -qm library`);
  let runs = 0;
  const executor = {
    async run(job) {
      runs++;
      const flags = { worktree: true, base: job.base };
      await p.run(writing({ 'lib/lib.txt': 'new\n' }), flags, { runId: job.runId });
      return outcomeOf({ job, folder: runFolder(p.state, job.runId), project: p.project, loss: undefined }, p.env);
    },
    release: async () => {},
  };
  const list = { name: 'TODO.md', bytes: Buffer.from('- [ ] Change the library\n') };
  const request = { project: p.project, list, rehearsal: false, flags: { verify: 'true', sandbox: false } };
  const { tasks } = await coordinate(await createBacklog(request, p.env), { env: p.env, executor });
  expect(tasks).toMatchObject([{ state: 'escalated', summary: expect.stringContaining('in the submodule lib') }]);
  expect(runs).toBe(1);
});
