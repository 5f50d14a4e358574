// A list, and a script for each of its tasks, for the published Claude Code.
import { expect } from 'vitest';
import type { ModelRequest, Step } from '../../src/demo/model.js';
import { claude, scenario } from '../support/scenario.js';

export const TWO = '# Notes\n\nWrite plainly.\n\n- [ ] Add one\n- [ ] Add two (depends on 1)\n';
export const ONE = '- [ ] Add one\n';
export const FLAGS = ['--claude', claude, '--verify', 'true', '--no-sandbox'];
export const LIMIT = 300_000;

/** A script for each task, by its id. The last step repeats. */
function byTask(scripts: Record<string, Step[]>): Step[] {
  const next = (request: ModelRequest) => {
    const steps = scripts[/This is task (\S+)/.exec(request.conversation)[1]];
    const step = steps.length > 1 ? steps.shift() : steps[0];
    return typeof step === 'function' ? step(request) : step;
  };
  return [next];
}

export async function night(list: string, scripts: Record<string, Step[]>, files = {}) {
  const place = await scenario({ script: byTask(scripts), files: { 'TODO.md': list, ...files } });
  async function backlog(...args: string[]) {
    const { exitCode, stdout, stderr } = await place.cli(['backlog', ...args, '--json']);
    expect(stdout, String(stderr)).not.toBe('');
    return { ...JSON.parse(String(stdout)), exitCode, stderr };
  }
  return { ...place, backlog };
}
