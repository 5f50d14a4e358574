import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProcesses } from '../../src/process/processes.js';
import { superviseRequest } from '../../src/run/supervise.js';
import { type Actor, fakeAgent } from './actor.js';
import { bareEnvironment } from './cli.js';
import { tempDir } from './temp.js';

export { type Actor, fakeAgent };

/** An agent that runs each command in a reply of its own, and then stops as often as it is sent back. */
export function running(...commands: string[]) {
  return async (agent: Actor) => {
    for (const command of commands) {
      await agent.run(command);
      await agent.endReply();
    }
    while ((await agent.stop()).kind === 'block');
  };
}

/** For runs that are about something else: a check that always passes, no need to change a file, and the same on every machine. */
const LENIENT = { verify: 'true', strict: false, sandbox: false, probeTime: 0 };

/** Takes the lenient flags back, so that the product's own defaults apply. */
export const DEFAULTS = { strict: undefined, sandbox: undefined, probeTime: undefined };

/** A git project and a home, in which whole runs are supervised in this process with a fake agent. */
export function fakeProject(files: Record<string, string> = {}) {
  const project = tempDir({ 'README.md': '# Sample\n', ...files });
  const home = tempDir({ '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n' });
  const env = bareEnvironment(home);
  const sh = (line: string) => execFileSync('/bin/sh', ['-c', line], { cwd: project, env, encoding: 'utf8' }).trim();
  sh('git init -q -b main && git add -A && git commit -qm start');
  const supervise = (request, script, host = {}) =>
    superviseRequest(request, { env, configureAgent: fakeAgent(script), ...host });
  return {
    ...{ project, home, env, sh, supervise },
    state: join(home, '.local/state/chaperone'),
    read: (path: string) => readFileSync(join(project, path), 'utf8'),
    /** Every process that was started with this home and still lives. */
    processes: () => findProcesses({ marker: `HOME=${home}`, roots: [] }),
    run: (script: (actor: Actor) => Promise<unknown>, flags = {}, host = {}) =>
      supervise({ task: 'Do the task', project, flags: { ...LENIENT, ...flags } }, script, host),
    runIn: (folder: string, script: (actor: Actor) => Promise<unknown>) =>
      supervise({ task: 'Do the task', project: join(project, folder), flags: LENIENT }, script),
    resume: (runId: string, script: (actor: Actor) => Promise<unknown>, request = {}) =>
      supervise({ resume: runId, flags: {}, ...request }, script),
  };
}
