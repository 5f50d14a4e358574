import type { Settings, SettingsInput } from '../core/settings.js';
import { type Mode, rowsOf, type Setting } from './setting.js';
import { GUARDIAN, SETTINGS, type SettingKey, WATCHDOG_STAGES } from './table.js';

export { DEFAULT_MAX_DENIALS, DEFAULT_TIMEOUT } from './table.js';

export function defaultSettings(): Settings {
  return {
    ...defaultsOf(SETTINGS),
    guardian: defaultsOf(GUARDIAN),
    watchdog: { stages: defaultsOf(WATCHDOG_STAGES) },
  } as Settings;
}

/** The flags that give a mode its own defaults. `chosen` are the keys that a file or a flag has set. */
export function flagsOfMode(mode: Mode, chosen: SettingKey[]): SettingsInput {
  const rows = rowsOf(SETTINGS).filter(([key, row]) => row.defaultIn?.[mode] !== undefined && !chosen.includes(key));
  return Object.fromEntries(rows.map(([key, row]) => [key, row.defaultIn?.[mode]]));
}

function defaultsOf(table: Record<string, Setting>): object {
  const rows = rowsOf(table).filter(([, row]) => row.default !== undefined);
  return Object.fromEntries(rows.map(([key, row]) => [key, structuredClone(row.default)]));
}
