import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { listRuns } from '../../src/journal/overview.js';
import { cleanCopies } from '../../src/landing/clean-copies.js';
import { landingProject, writing } from './support.js';

const FILES = { '.env': 'API_KEY=kept-in-env-1\n', 'local.json': 'kept-in-local\n', 'same.json': 'new\n' };

/** The run changes `local.json` and a tracked file, and leaves `.env` alone. */
async function afterRun() {
  const p = landingProject({ '.gitignore': '.env\n*.json\n' });
  p.write(FILES);
  const run = await p.run(writing({ 'local.json': 'changed\n', 'a.txt': 'new\n' }));
  /** What the state folder holds of the ignored files, as it is or as git's objects. */
  function stored() {
    const files = readdirSync(p.state, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const texts = files.map(({ path, name }) => {
      const bytes = readFileSync(join(path, name));
      return String(/\/objects\/\w\w$/.test(path) ? inflateSync(bytes) : bytes);
    });
    return [...new Set(texts.join().match(/kept-in-\w+/g))].sort();
  }
  return { ...p, run, stored, cleanCopies: (request = {}) => cleanCopies(listRuns(p.state), request) };
}

test('clean removes the copy of a deleted .env, and keeps what undo needs', async () => {
  const { run, stored, cleanCopies, cli, project, undo, read } = await afterRun();
  rmSync(join(project, '.env'));
  expect(await cleanCopies({ dryRun: true })).toEqual([{ runId: run.runId, files: ['.env', 'same.json'] }]);
  expect(stored()).toEqual(['kept-in-env', 'kept-in-local']);
  expect((await cli(['clean', '--all'])).stdout).toContain(`Removed the copies that run ${run.runId} kept of .env`);
  expect(stored()).toEqual(['kept-in-local']);

  expect(await undo(run)).toMatchObject({ outcome: 'undone', files: ['a.txt', 'local.json'] });
  expect(read('local.json')).toBe(FILES['local.json']);
  // The tracked file has the content of an ignored one, whose copy is gone.
  await undo(run, { redo: true });
  expect(read('a.txt')).toBe('new\n');
});

test('the copy of a file that the run changed stays, whatever has become of the file or the project', async () => {
  const { run, stored, cleanCopies, project, undo, read } = await afterRun();
  const file = join(project, 'local.json');
  writeFileSync(file, 'made anew by the app\n');
  await cleanCopies();
  rmSync(file);
  await cleanCopies();
  renameSync(project, `${project}-moved`);
  await cleanCopies().finally(() => renameSync(`${project}-moved`, project));
  expect(stored()).toEqual(['kept-in-local']);

  writeFileSync(file, 'changed\n');
  await undo(run);
  expect(read('local.json')).toBe(FILES['local.json']);
});

test('a run that is named loses all its copies, as does the run that it resumes, and undo says so', async () => {
  const { run, resume, stored, cli, undo } = await afterRun();
  const resumed = await resume(run.runId, writing({ 'b.txt': 'b\n' }));
  expect((await cli(['clean', resumed.runId])).exitCode).toBe(0);
  expect(stored()).toEqual([]);
  expect((await undo(resumed)).notes).toContain('The ignored local.json was not put back: no copy of it was kept.');
});
