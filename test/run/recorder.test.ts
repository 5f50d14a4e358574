import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readView } from '../../src/journal/read.js';
import { openRecorder } from '../../src/run/live/recorder.js';
import { ended, runStore } from '../support/journals.js';
import { tempDir } from '../support/temp.js';

test('some of the reserved disk space is kept for the event that closes the journal', () => {
  const folder = runStore(tempDir(), tempDir())(1, []);
  const recorder = openRecorder(
    folder,
    readView(folder).started,
    (text) => text,
    () => {},
  );
  onTestFinished(recorder.close);
  const reserved = () => statSync(join(folder.dir, 'reserve'), { throwIfNoEntry: false })?.size;
  const [verdict, closed] = ended(0);

  const whole = reserved();
  recorder.recordAnyway([verdict]);
  expect(reserved()).toBeGreaterThan(0);
  expect(reserved()).toBeLessThan(whole);
  recorder.recordAnyway([closed]);
  expect(reserved()).toBeUndefined();
});
