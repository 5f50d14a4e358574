// What supervision costs with Codex, beside `codex exec`.
import { OFFLINE_SETTINGS } from '../../src/demo/responses/home.js';
import { describeSpread, type Measurement, median } from '../support/figures.js';
import { CLI } from '../support/machine.js';
import type { StageSetup } from '../support/stage.js';
import { timeStart } from './first-request.js';
import { compare, timeCalls } from './per-call.js';

const ROUNDS = 15;
const SETUP: StageSetup = { agent: 'codex', codexSettings: OFFLINE_SETTINGS };

/** The two take turns at being first. */
async function interleave(
  timeBare: () => Promise<number>,
  timeSupervised: () => Promise<number>,
): Promise<{ bare: number[]; supervised: number[] }> {
  const [bare, supervised]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    if (round % 2 === 0) bare.push(await timeBare());
    supervised.push(await timeSupervised());
    if (round % 2 === 1) bare.push(await timeBare());
  }
  return { bare, supervised };
}

export async function measureCodexPerCall(): Promise<Measurement> {
  const { bare, supervised } = await interleave(
    () => timeCalls('unsupervised', SETUP),
    () => timeCalls('chaperone', SETUP),
  );
  return {
    rows: [
      { what: 'time per call, bare Codex', measured: describeSpread(bare, 1) },
      { what: 'time per call, Codex under Chaperone', measured: describeSpread(supervised, 1) },
      { what: 'Chaperone ÷ bare Codex, per call', measured: compare(supervised, bare).text },
    ],
    method: `As per-call, in ${ROUNDS} interleaved rounds, with one \`echo\` in each script of code mode. The bare Codex
      is \`codex exec\` with no hook, no approvals and no sandbox.`,
  };
}

export async function measureCodexFirstRequest(): Promise<Measurement> {
  const { bare, supervised } = await interleave(
    () => timeStart(undefined, SETUP),
    () => timeStart(CLI, SETUP),
  );
  const ratio = median(supervised.map((time, round) => time / (bare[round] ?? Number.NaN)));
  return {
    rows: [
      { what: "to the model's first request, bare Codex", measured: describeSpread(bare) },
      { what: "to the model's first request, Codex under Chaperone", measured: describeSpread(supervised) },
      { what: 'Chaperone ÷ bare Codex, to the first request', measured: ratio.toFixed(2) },
    ],
    method: `As first-request, in ${ROUNDS} interleaved rounds. The bare Codex is \`codex exec\`. Both start the
      program itself, not npm's launcher, with plugins, apps and analytics off.`,
  };
}
