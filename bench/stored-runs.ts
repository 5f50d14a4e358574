// Times `watchdog` and `list` over many stored runs.
import { spawnSync } from 'node:child_process';
import { describeSpread } from './support/figures.js';
import { STORED_RUNS, type Stored, withStoredRuns } from './support/stored.js';

const LATER_CALLS = 5;

function time(command: string, { argumentsOf, env }: Stored): number {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, argumentsOf(command), {
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  const milliseconds = performance.now() - start;
  const data = JSON.parse(stdout || '{}');
  if ((data.runs ?? data.length) !== STORED_RUNS) throw new Error(`${command} did not see every run: ${stderr}`);
  return milliseconds;
}

for (const command of ['watchdog', 'list']) {
  await withStoredRuns(async (stored) => {
    const first = time(command, stored);
    const later = Array.from({ length: LATER_CALLS }, () => time(command, stored));
    console.log(`${command}: ${describeSpread(later)}, and ${first.toFixed(0)} ms if no run has its overview`);
  });
}
