import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyForTrial, switchTree } from '../../src/copies/trial.js';
import { takeSnapshot } from '../../src/workspace/store/snapshot.js';
import { repositoryWith, sh } from '../support/repository.js';
import { tempDir } from '../support/temp.js';
import { storeOf } from '../workspace/support.js';

async function copyOfBaseline(store, tree: string, state = store.folder) {
  const usage = { checks: [], env: {}, isMounted: false };
  const copy = await copyForTrial({
    ...usage,
    workspace: store.project,
    prefix: store.prefix,
    folder: tempDir(),
    state,
  });
  await switchTree(store, copy, tree, store.baseline.tree);
  return copy;
}

test('a copy of a project in a subfolder holds the old tree, its ignored files, and no way back into the original', async () => {
  const outside = tempDir({ 'shared.txt': 'shared' });
  const root = repositoryWith({ '.gitignore': 'node_modules\nstate\n', 'app/a.txt': 'old', 'app/gone.txt': 'gone' });
  sh(
    root,
    `mkdir -p node_modules/dep app/state; echo dep > node_modules/dep/index.js; touch app/state/journal
    ln -s "$PWD/app" node_modules/absolute; ln -s ../app node_modules/relative; ln -s "../../$(basename ${outside})" app/outside`,
  );
  const store = await storeOf(join(root, 'app'));
  sh(store.project, 'echo new > a.txt; rm gone.txt; mkdir -p deep/er; touch deep/er/é.txt');
  const { tree } = await takeSnapshot(store);

  const { root: target, workspace: copy } = await copyOfBaseline(store, tree, join(root, 'app/state'));
  expect(sh(copy, 'cat a.txt gone.txt outside/shared.txt ../node_modules/dep/index.js')).toBe('oldgoneshareddep');
  expect(['deep', 'state'].filter((name) => existsSync(join(copy, name)))).toEqual([]);
  for (const link of ['absolute', 'relative']) expect(realpathSync(join(target, 'node_modules', link))).toBe(copy);
  expect(sh(copy, 'git rev-parse HEAD; git remote')).toBe(sh(root, 'git rev-parse HEAD'));

  sh(target, 'echo changed > node_modules/dep/index.js; git tag from-a-test');
  expect([readFileSync(join(root, 'node_modules/dep/index.js'), 'utf8'), sh(root, 'git tag')]).toEqual(['dep\n', '']);
});

test('a copy has no bytecode of a Python file that it holds in another version', async () => {
  const root = repositoryWith({ '.gitignore': '__pycache__\n', 'changed/a.py': 'a = 1', 'same/b.py': 'b = 1' });
  const store = await storeOf(root);
  sh(root, 'printf "a = 2" > changed/a.py; mkdir changed/__pycache__ same/__pycache__');
  const { tree } = await takeSnapshot(store);
  expect(sh((await copyOfBaseline(store, tree)).root, 'ls -d */__pycache__')).toBe('same/__pycache__');
});
