// The reviewer's list of what the task asks for: how it is asked for, read and worded.
import type { Requirement } from './evidence.js';
import { oneLine } from './text.js';

export const REQUIREMENT_FORM = 'REQUIREMENT: what is asked | done: file and line, or no | tested: the test, or no';

const MOST_REQUIREMENTS = 50;
const TEXT_LIMIT = 400;
/** A plus sign is no bullet here, since it starts the lines of a quoted diff. */
const START = /^[ \t*_`#>•\d.)-]{0,12}REQUIREMENT(?: #?\d{1,3})?[*_`]{0,3}:[*_]{0,3}/i;
const PLACE = /(?:^|[|;,—–])[ \t*_-]{0,12}(done|tested)(?: in| at| by)?[*_]{0,3}:[*_]{0,3}/i;
const NOWHERE =
  /^[*_`]{0,3}(?:no|none|nowhere|missing|untested|n\/a|not \w+|no tests?|[-—–]?)[*_`.]{0,3}(?:$|[,;:]| [(—–-])/i;

/** Takes the list out of a message. Models add bullets and bold type, and may put each place on a line of its own. */
export function takeRequirements(lines: string[]): { requirements: Requirement[]; rest: string[] } {
  const entries: string[] = [];
  const rest: string[] = [];
  let isInEntry = false;
  for (const line of lines) {
    if (START.test(line) && entries.length < MOST_REQUIREMENTS) {
      entries.push(line.replace(START, ''));
      isInEntry = true;
    } else if (isInEntry && line.search(PLACE) === 0) {
      entries.push(`${entries.pop()} |${line}`);
    } else {
      rest.push(line);
      isInEntry = false;
    }
  }
  return { requirements: entries.map(readEntry).filter(({ text }) => text !== ''), rest };
}

function readEntry(entry: string): Requirement {
  const [text = '', ...parts] = entry.split(PLACE);
  const placeOf = (name: string): string | null => {
    const at = parts.findIndex((part, index) => index % 2 === 0 && part.toLowerCase() === name);
    const place = at < 0 ? '' : oneLine(parts[at + 1] ?? '', TEXT_LIMIT);
    return NOWHERE.test(place) ? null : place;
  };
  return { text: oneLine(text, TEXT_LIMIT), done: placeOf('done'), tested: placeOf('tested') };
}

export function hasGap({ done, tested }: Requirement): boolean {
  return done === null || tested === null;
}

/** A list that is cut short must not lose what is missing. */
export function gapsFirst(requirements: Requirement[] = []): Requirement[] {
  return requirements.toSorted((a, b) => Number(hasGap(b)) - Number(hasGap(a)));
}

/** As in "Trim each item (done: parser.js:2; no test found)". Each of the three parts gets `width` characters. */
export function describeRequirement({ text, done, tested }: Requirement, width = TEXT_LIMIT): string {
  const places = [
    done === null ? 'not found in the change' : `done: ${oneLine(done, width)}`,
    tested === null ? 'no test found' : `tested: ${oneLine(tested, width)}`,
  ];
  return `${oneLine(text, width)} (${places.join('; ')})`;
}
