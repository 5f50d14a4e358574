import type { GuardianSettings } from '../../core/settings.js';

/** Closed with no failures; open until `openUntil`, in wall time; half-open from then until it answers or fails. */
export interface ModelBreaker {
  /** Null for the agent's own default. */
  name: string | null;
  failures: number;
  openUntil: number;
}

/** One agent's models, and the place of the one in use. */
export interface Provider {
  models: ModelBreaker[];
  model: number;
}

export function providerWith(names: (string | null)[]): Provider {
  return { models: [...new Set(names)].map((name) => ({ name, failures: 0, openUntil: 0 })), model: 0 };
}

/** Doubles with each failure. The jitter keeps runs that failed together from coming back together. */
export function coolDown(failures: number, seed: number, { backoff, modelCooldown }: GuardianSettings): number {
  const jitter = (Math.imul(seed + failures, 0x9e3779b1) >>> 0) / 2 ** 32;
  return Math.round(Math.min(backoff * 2 ** (failures - 1), modelCooldown) * (0.75 + jitter / 4));
}

/** The model to go on with, and when: an untried one before one that has failed, else the first to cool down. */
export function nextModel(models: ModelBreaker[], now: number): { model: number; at: number } {
  const untried = models.findIndex(({ failures }) => failures === 0);
  if (untried !== -1) return { model: untried, at: now };
  const soonest = Math.min(...models.map(({ openUntil }) => openUntil));
  return { model: models.findIndex(({ openUntil }) => openUntil === soonest), at: Math.max(now, soonest) };
}
