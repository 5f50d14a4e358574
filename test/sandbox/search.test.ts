import { expect, test } from 'vitest';
import { findNamed } from '../../src/sandbox/files/search.js';
import { tempDir } from '../support/temp.js';

test('secrets are looked for in a virtual environment, but not among its packages', async () => {
  const project = tempDir({ '.venv/.env': '', '.bundle/.env': '', '.venv/lib/site-packages/a/.env': '' });
  expect((await findNamed(project, /^\.env$/)).sort()).toEqual([`${project}/.bundle/.env`, `${project}/.venv/.env`]);
});
