import type { Adapter } from '../agent/adapter.js';
import { withoutOuterSession, withoutProviderKeys } from './environment.js';
import { footprintOf } from './footprint.js';
import { readUserConfig } from './settings.js';

export const CODEX_ADAPTER: Adapter = {
  configure: async (commission) => (await import('./agent.js')).configureCodex(commission),
  environmentOfChecks: (given, { env }) => withoutProviderKeys(withoutOuterSession(given), readUserConfig(env)),
  footprint: footprintOf,
  loadDoctor: async () => (await import('./doctor.js')).DOCTOR,
};
