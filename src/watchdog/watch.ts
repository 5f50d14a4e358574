import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../core/errors.js';
import type { Environment } from '../core/layout.js';
import { ABORTED, rethrowUnless } from '../system/expected-errors.js';
import { LONGEST_TIMER } from '../system/time-limit.js';
import { makePass, type Pass } from './pass.js';

const EMPTY_PASS: Pass = { runs: 0, findings: [], delivered: 0, warnings: [] };

/** Makes passes until `signal` aborts, and yields each without the findings and warnings of the one before. */
export async function* watch(env: Environment, every: number, signal: AbortSignal): AsyncGenerator<Pass> {
  let previous = EMPTY_PASS;
  while (!signal.aborted) {
    const pass = await makePass(env).catch((error: unknown) => ({
      ...previous,
      delivered: 0,
      warnings: [messageOf(error)],
    }));
    yield newsOf(pass, previous);
    previous = pass;
    await sleep(Math.min(every, LONGEST_TIMER), undefined, { signal }).catch(rethrowUnless(ABORTED));
  }
}

function newsOf(pass: Pass, previous: Pass): Pass {
  const known = new Set(previous.findings.map(({ runId, key }) => `${runId} ${key}`));
  return {
    ...pass,
    findings: pass.findings.filter(({ runId, key }) => !known.has(`${runId} ${key}`)),
    warnings: pass.warnings.filter((warning) => !previous.warnings.includes(warning)),
  };
}
