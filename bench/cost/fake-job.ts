import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../src/core/text.js';
import { claudeVersion, programPath } from '../support/machine.js';
import { type Stage, withStage } from '../support/stage.js';

/** What the fake agent is to do. */
export interface Job {
  unit: 'calls' | 'megabytes';
  count: number;
  /** Before each hook. */
  pauseMs?: number;
  /** The counts after which it weighs the supervisor. */
  weighAt?: number[];
}

export interface Report {
  answerMs: number[];
  residentMb: number[];
}

/** `run` is given the agent's path, and resolves once that has stopped. */
export function runFakeAgent(job: Job, run: (stage: Stage, agent: string) => Promise<unknown>): Promise<Report> {
  // Terminal output is no progress, and a flood can outlast the usual limit.
  const setup = { settings: { stallTimeout: '15m', restarts: 0 }, env: { BENCH_JOB: JSON.stringify(job) } };
  return withStage(setup, async (stage) => {
    const agent = join(stage.root, 'agent');
    const program = [process.execPath, programPath('fake-agent')].map(shellQuote).join(' ');
    const script = `#!/bin/sh\n[ "$1" = --version ] && exec echo ${claudeVersion()}\nexec ${program} "$@"\n`;
    writeFileSync(agent, script, { mode: 0o755 });
    await run(stage, agent);
    return JSON.parse(stage.notes('report').join('')) as Report;
  });
}
