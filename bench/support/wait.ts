import { setTimeout as sleep } from 'node:timers/promises';

/** False if the time ran out first. */
export async function waitUntil(holds: () => unknown, limitMs: number, everyMs = 50): Promise<boolean> {
  const deadline = performance.now() + limitMs;
  while (!holds()) {
    if (performance.now() > deadline) return false;
    await sleep(everyMs);
  }
  return true;
}
