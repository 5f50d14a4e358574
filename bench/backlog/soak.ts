import { formatDuration } from '../../src/core/duration.js';
import { markdownTable } from '../support/figures.js';
import { COUNTS } from './audit.js';
import { type BacklogTrial, runBacklogTrial } from './trial.js';

/** Gives the exit code: 1 if any count is not zero. */
export async function soakBacklogs({
  runs,
  seed,
  jobs,
}: {
  runs: number;
  seed: number;
  jobs: number;
}): Promise<number> {
  const start = Date.now();
  const trials: BacklogTrial[] = [];
  const seeds = Array.from({ length: runs }, (_, index) => seed + index).values();
  async function work(): Promise<void> {
    for (const next of seeds) {
      const trial = await runBacklogTrial(next);
      trials.push(trial);
      console.error(
        `${trials.length}/${runs} seed ${next} (${trial.story.join('; ')}): ${describeFindings(trial).join('; ') || 'sound'}`,
      );
    }
  }
  await Promise.all(Array.from({ length: Math.min(jobs, runs) }, work));

  const sum = (count: (trial: BacklogTrial) => number): number =>
    trials.reduce((total, trial) => total + count(trial), 0);
  const happened = trials.flatMap(({ story }) => story).sort();
  const tally = [...new Set(happened)].map((what) => [what, happened.filter((each) => each === what).length]);
  const bad = trials.flatMap(describeFindings);
  console.log(
    [
      `${runs} backlogs with a stand-in agent, seeds ${seed} to ${seed + runs - 1}, ${jobs} at a time, in ${formatDuration(Date.now() - start)}.`,
      `${sum(({ agents }) => agents)} agents were started, and ${sum(({ merged }) => merged)} tasks are on the branches.`,
      markdownTable(['what happened', 'times'], tally),
      markdownTable(
        ['must be zero', 'count'],
        COUNTS.map((name) => [name, sum(({ findings }) => findings[name].length)]),
      ),
      ...bad,
    ].join('\n\n'),
  );
  return bad.length > 0 ? 1 : 0;
}

function describeFindings({ seed, findings, root }: BacklogTrial): string[] {
  return COUNTS.flatMap((name) => findings[name].map((what) => `Seed ${seed} (${root}): ${name}: ${what}`));
}
