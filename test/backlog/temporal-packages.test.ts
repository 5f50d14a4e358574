import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadClient, loadWorker } from '../../src/backlog/temporal/packages.js';
import { UsageError } from '../../src/core/errors.js';
import { tempDir } from '../support/temp.js';

test('where a package of Temporal is not installed, the command that installs it is given', async () => {
  const installed = join(tempDir(), 'cli.js');
  await expect(loadClient(installed)).rejects.toThrow(UsageError);
  await expect(loadClient(installed)).rejects.toThrow(/npm install --global "@temporalio\/client@[^"]+"$/);
  await expect(loadWorker(installed)).rejects.toThrow(/"@temporalio\/client@[^"]+" "@temporalio\/worker@[^"]+"$/);
});
