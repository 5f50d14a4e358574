import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { execItem, functionItem, patchCall } from '../../src/demo/responses/calls.js';
import { startScriptedCodex } from '../../src/demo/responses/home.js';
import { repository } from './cli.js';

export { KEY_VARIABLE } from '../../src/demo/responses/home.js';

/** The pinned Codex, or another release that was installed for the purpose. */
export const codex = process.env.CHAPERONE_TEST_CODEX ?? join(repository, 'node_modules/.bin/codex');

/** The one bundled model that calls its tools directly, and not from a script. */
export const DIRECT_MODEL = 'gpt-5.5';

/** Replies that only Codex understands. */
export const patch = (hunks: string) => ({ calls: [patchCall(hunks)] });
export const exec = (source: string) => ({ items: [execItem(source)] });
export const callFunction = (...call: Parameters<typeof functionItem>) => ({ items: [functionItem(...call)] });

/** Codex's scripted model for one test, which fails if anything tries to leave loopback. */
export async function setUpCodex(...setup: Parameters<typeof startScriptedCodex>) {
  const scripted = await startScriptedCodex(...setup);
  onTestFinished(() => {
    scripted.close();
    expect(scripted.strays, 'addresses beyond loopback').toEqual([]);
  });
  return scripted;
}
