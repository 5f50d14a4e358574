import { DAY, HOUR, MINUTE } from '../../core/duration.js';

const RESET =
  /resets (?:at )?(?:([a-z]{3}) (\d\d?),? (?:\d{4},? )?(?:at )?)?(\d\d?)(?::(\d\d))? ?([ap])m(?: \(([\w/+-]+)\))?/i;
const QUARTER = HOUR / 4;

/** Reads `resets 7:44am (UTC)` or `resets Mar 3, 9pm (Asia/Tokyo)` as the end of that minute. */
export function parseLimitReset(message: string, now: number): number | null {
  const [, month, day, hour, minute = '0', half, timeZone] = RESET.exec(message) ?? [];
  const format = hour === undefined ? undefined : calendarIn(timeZone);
  if (!format) return null;
  const wanted = `${hour}:${String(Number(minute)).padStart(2, '0')} ${half}m`.toLowerCase();
  const date = month && `${month} ${day}`.toLowerCase();

  // Every zone is a whole number of quarter hours from UTC, so trying those needs no arithmetic on zones.
  const first = Math.floor(now / QUARTER) * QUARTER + (Number(minute) % 15) * MINUTE;
  for (let at = first; at < now + 8 * DAY; at += QUARTER) {
    const [shownDate, shownTime] = format
      .format(at)
      .toLowerCase()
      .replace(/\s/g, ' ')
      .split(/, | at /);
    if (shownTime === wanted && (!date || shownDate === date) && at + MINUTE > now) return at + MINUTE;
  }
  return null;
}

function calendarIn(timeZone: string | undefined): Intl.DateTimeFormat | undefined {
  try {
    return new Intl.DateTimeFormat('en-US', {
      timeZone,
      month: 'short',
      day: 'numeric',
      hour: 'numeric',
      minute: '2-digit',
    });
  } catch (error) {
    // The time zone is not known.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
