import { expect, test } from 'vitest';
import { runFolder } from '../../src/journal/folders.js';
import { readSightings } from '../../src/runs/processes.js';
import { tempDir } from '../support/temp.js';

test('a list of processes that a power cut has emptied does not keep a lost run from being closed', () => {
  expect(readSightings(runFolder(tempDir({ 'runs/a/processes.json': '' }), 'a'))).toEqual([]);
});
