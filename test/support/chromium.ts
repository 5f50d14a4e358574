import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { isProgram } from '../../src/system/program.js';

export function launchChromium() {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = candidates.find(isProgram);
  if (!executablePath) throw new Error('This needs `chromium` on PATH.');
  return chromium.launch({ executablePath });
}
