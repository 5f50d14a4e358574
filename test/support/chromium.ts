import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { isProgram } from '../../src/system/program.js';

function findOnPath(name: string) {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
  return candidates.find(isProgram);
}

export function launchChromium(executablePath = findOnPath('chromium')) {
  if (!executablePath) throw new Error('This needs `chromium` on PATH.');
  return chromium.launch({ executablePath });
}

/** Prefers Chromium's headless shell, which has the same engine and opens a page in under half the time. */
export const launchLightChromium = () => launchChromium(findOnPath('chromium-headless-shell'));
