// What undo must leave alone, and what it must not take for the user's file.
import { expect, test } from 'vitest';
import { runFolder } from '../../src/journal/folders.js';
import { readView } from '../../src/journal/read.js';
import { proposeRules } from '../../src/run/allow/after-run.js';
import { tempDir } from '../support/temp.js';
import { landingProject, writing } from './support.js';

test('a large file under a filter comes back with its real content, or is named while nothing changes', async () => {
  const { sh, run, undo, standing, state, read } = landingProject({ '.gitattributes': '*.bin filter=store\n' });
  // As LFS does, the filter keeps the content elsewhere and gives git a pointer.
  const objects = tempDir();
  const clean = `cat > ${objects}/new; id=$(git hash-object --no-filters ${objects}/new); mv ${objects}/new ${objects}/$id; echo $id`;
  sh(`git config filter.store.clean '${clean}'; git config filter.store.smudge 'cat ${objects}/$(cat)'`);
  sh('mkdir app; cd app; for n in changed removed dirty; do yes $n | head -c 1100000 > $n.bin; done');
  sh('touch -t 202001010000 app/*; git add -A; git commit -qm large; echo mine >> app/dirty.bin');
  const sums = () => sh('cksum app/*.bin');
  const before = sums();
  const result = await run(async (agent) => {
    await agent.edit({ 'a.txt': 'agent\n' });
    await agent.within(() => sh('echo agent | tee app/changed.bin app/dirty.bin; rm app/removed.bin'));
    await agent.stop();
  });
  const after = standing();

  sh('git config filter.store.smudge false');
  await expect(undo(result)).rejects.toThrow(/stored form of app\/changed.bin, app\/removed.bin, and/);
  expect(standing()).toBe(after);

  sh(`git config filter.store.smudge 'cat ${objects}/$(cat)'`);
  expect(await undo(result)).toMatchObject({ outcome: 'undone' });
  expect(sums()).toBe(before);
  expect(await undo(result)).toMatchObject({ outcome: 'nothing_to_do' });
  await undo(result, { redo: true });
  expect(standing()).toBe(after);

  // The first release kept no marks of such files.
  const { baseline } = runFolder(state, result.runId);
  sh(`cd ${baseline}; rm store.json; touch git/tips`);
  await expect(undo(result)).rejects.toThrow('stored form of app/changed.bin');
  expect(read('app/changed.bin')).toBe('agent\n');
});

test('the rules that allow added stay, and the rest of the resumed run is undone', async () => {
  const { run, resume, undo, env, state, read, sh } = landingProject();
  const refused = async (agent) => {
    await agent.bash('frob a');
    await writing({ 'b.txt': 'b\n' })(agent);
  };
  const first = await run(refused, { verify: 'test -e done', fixRounds: 0 });
  const folder = runFolder(state, first.runId);
  const proposal = proposeRules(folder, readView(folder), env);
  await proposal.accept(proposal.offers);
  const second = await resume(first.runId, writing({ done: '' }));

  expect(await undo(second)).toMatchObject({
    files: ['b.txt', 'done'],
    notes: [expect.stringContaining(`covers run ${first.runId}`)],
  });
  expect(sh('git status --porcelain')).toBe('?? policies/');
  expect(await undo(second, { redo: true })).toMatchObject({ files: ['b.txt', 'done'] });
  expect(read('policies/command_policy.yaml')).toContain('frob a');
});

test("what a check wrote stays, and a check that rewrote one of the run's files does not hold the undo up", async () => {
  const { run, undo, sh, read } = landingProject();
  const verify = 'echo report > report.txt; if [ -e b.txt ]; then echo formatted > b.txt; fi';
  const result = await run(writing({ 'b.txt': 'b\n', 'a.txt': 'agent\n' }), { verify });
  expect(await undo(result)).toMatchObject({ outcome: 'undone', files: ['a.txt', 'b.txt'] });
  expect(sh('git status --porcelain')).toBe('?? report.txt');
  await undo(result, { redo: true });
  expect(read('b.txt')).toBe('formatted\n');
});
