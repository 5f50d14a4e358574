import { fakeProject } from '../support/fake-agent.js';

/** A run in which the agent makes these edits, and then one more set each time that it is sent back. */
export async function examine(files: Record<string, string>, rounds: Record<string, string>[], flags: object) {
  const p = fakeProject(files);
  const told: unknown[] = [];
  const request = {
    task: 'Do the task',
    project: p.project,
    flags: { sandbox: false, fixRounds: rounds.length - 1, ...flags },
  };
  const result = await p.supervise(request, async (agent) => {
    for (const edits of rounds) {
      await agent.edit(edits);
      told.push(await agent.stop());
    }
  });
  return { ...p, result, evidence: result.evidence, told };
}
