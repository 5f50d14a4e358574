import { expect, test } from 'vitest';
import { freshClone, LIMIT, npm } from './support.js';

test('a fresh clone installs what it lacks, and runs the demo', { timeout: LIMIT }, async () => {
  expect((await npm(await freshClone(), 'run', 'demo')).stdout).toContain('✅ PASS');
});
