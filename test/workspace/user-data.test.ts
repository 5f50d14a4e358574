import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COPY_LIMITS } from '../../src/workspace/store/data-files.js';
import { noteDataAtEnd } from '../../src/workspace/store/user-data.js';
import { repositoryWith, sh, wrapGit } from '../support/repository.js';
import { writeFiles } from '../support/temp.js';
import { storeOf } from './support.js';

async function started(files: Record<string, string>, sizes: Record<string, number> = {}) {
  const project = repositoryWith({ '.gitignore': '*\n!.gitignore\n' });
  writeFiles(project, files);
  for (const [path, size] of Object.entries(sizes)) truncateSync(join(project, path), size);
  return storeOf(project, { state: join(project, 'state') });
}

const copied = ({ record }) => Object.fromEntries(record.data.files.map(({ path, hasCopy }) => [path, hasCopy]));

test('small data is copied, large data is noted, and what a build makes is neither', async () => {
  const generated = ['node_modules/a/b.js', 'web/dist/a.js', 'a.log', 'env/pyvenv.cfg', 'env/a', 'state/runs/a'];
  const files = Object.fromEntries([...generated, 'app.db', 'big.db', 'gallery/é.jpg'].map((path) => [path, 'x']));
  const store = await started(files, { 'big.db': COPY_LIMITS.fileBytes + 1 });
  expect(copied(store)).toEqual({ 'app.db': true, 'big.db': false, 'gallery/é.jpg': true });
});

test('the copies are bounded in all, and a very full folder is noted as a whole', async () => {
  const large = ['a', 'b', 'c', 'd', 'e'];
  const many = Array.from({ length: 2001 }, (_, at) => `photos/${at}`);
  const files = Object.fromEntries([...large, ...many].map((path) => [path, '']));
  const store = await started(files, Object.fromEntries(large.map((path) => [path, COPY_LIMITS.fileBytes])));
  expect(copied(store)).toEqual({ a: true, b: true, c: true, d: true, e: false, 'photos/': false });
});

test('removed and changed files are listed, and one that was only touched is not', async () => {
  const store = await started({ 'app.db': 'rows', 'gallery/a.jpg': 'photo', touched: 'same' });
  sh(store.project, 'rm -r gallery; echo empty > app.db; touch -t 200101010000 touched');
  const { changes } = await noteDataAtEnd(store);
  expect(changes.map(({ status, path }) => `${status} ${path}`)).toEqual(['changed app.db', 'removed gallery/a.jpg']);
});

test('files that change while git reads them are read from copies', async () => {
  // Only outside the project does this git find a file at rest.
  const project = repositoryWith({ '.gitignore': '*.db\n' });
  writeFiles(project, { 'dev.db': 'rows', 'dev.sqlite': 'rows' });
  const refuse = `echo 'fatal: confused by unstable object source data' >&2; exit 128`;
  wrapGit(`case "$PWD $*" in '${project} '*--add*) ${refuse} ;; esac`);
  const store = await storeOf(project);
  const show = (name: string) => sh(store.gitDir, `git --git-dir=. cat-file blob ${name}`);
  expect([show(`${store.record.data.tree}:dev.db`), show(`${store.baseline.tree}:dev.sqlite`)]).toEqual([
    'rows',
    'rows',
  ]);
});
