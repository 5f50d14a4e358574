import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { LineFindings } from '../../src/core/lines.js';
import type { Result } from '../../src/core/result.js';
import { superviseRequest } from '../../src/run/supervise.js';
import { fakeAgent } from '../../test/support/actor.js';
import { type Case, gitIn, type Project } from './cases.js';

export interface Replayed extends Case, Pick<Result, 'verdict' | 'reason' | 'trigger' | 'evidence'> {
  project: string;
  /** The whole run, and the part of it that went to the new lines. */
  seconds: number;
  probeSeconds: number;
  /** Every mutant and every line that did not run, also those below the thresholds. */
  findings?: LineFindings;
}

/** It works in a copy of the project's folder. */
export async function* replayProject(project: Project): AsyncGenerator<Replayed> {
  if (project.cases.length === 0) return;
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'chaperone-replay-')));
  const [folder, home] = [join(root, basename(project.folder)), join(root, 'home')];
  try {
    mkdirSync(home);
    execFileSync('cp', ['-a', project.folder, folder]);
    for (const each of project.cases) yield await replay({ ...project, folder }, each, home);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

async function replay({ name, folder, check, env }: Project, replayed: Case, home: string): Promise<Replayed> {
  const { commit, task } = replayed;
  gitIn(folder, 'checkout', '--quiet', '--force', '--detach', `${commit}^`);
  gitIn(folder, 'clean', '--quiet', '--force', '-d');
  const configureAgent = fakeAgent(async (agent) => {
    // The answer to a call that may write comes once the before trial is over.
    await agent.bash('git add .');
    gitIn(folder, 'read-tree', '--reset', '-u', commit);
    await agent.stop();
  });
  const probe: Pick<Replayed, 'probeSeconds' | 'findings'> = { probeSeconds: 0 };
  const flags = { verify: check, sandbox: false, fixRounds: 0, allowFailing: '*', policy: 'trusting' };
  const start = Date.now();
  const { verdict, reason, trigger, evidence } = await superviseRequest(
    { task, project: folder, flags },
    {
      env: { HOME: home, PATH: process.env.PATH, LANG: 'C.UTF-8', ...env },
      configureAgent,
      onEvent(event): void {
        if (event.type !== 'tried' || event.trial.kind !== 'lines') return;
        Object.assign(probe, { probeSeconds: Math.round(event.trial.durationMs / 1000), findings: event.trial.lines });
      },
    },
  );
  const seconds = Math.round((Date.now() - start) / 1000);
  return { project: name, ...replayed, verdict, reason, trigger, evidence, seconds, ...probe };
}
