export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY };
const PART = /(\d+(?:\.\d+)?) ?(ms|s|m|h|d) ?/g;

/** Reads `90s`, `5m` or `1h30m` as milliseconds. A bare number is refused, since its unit would be a guess. */
export function parseDuration(text: string): number | undefined {
  let total = 0;
  const rest = text
    .trim()
    .toLowerCase()
    .replace(PART, (_part, amount: string, unit: string) => {
      total += Number(amount) * (UNITS[unit] ?? 0);
      return '';
    });
  return rest === '' && total >= 1 && Number.isFinite(total) ? Math.round(total) : undefined;
}

/** The two largest units, in a form that `parseDuration` reads. */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < SECOND) return `${Math.max(0, Math.round(milliseconds))}ms`;
  const seconds = Math.round(milliseconds / SECOND);
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return twoUnits(seconds, 60, 'm', 's');
  if (seconds < 86_400) return twoUnits(Math.floor(seconds / 60), 60, 'h', 'm');
  return twoUnits(Math.floor(seconds / 3600), 24, 'd', 'h');
}

function twoUnits(count: number, perLarge: number, large: string, small: string): string {
  const rest = count % perLarge;
  return `${Math.floor(count / perLarge)}${large}${rest === 0 ? '' : `${rest}${small}`}`;
}
