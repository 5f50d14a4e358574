import stripAnsi from 'strip-ansi';
import { oneLine, printable } from '../core/text.js';

// Some runners compare text as a reader would, passing over invisible characters. Those inside emoji stay.
const INVISIBLE = /(?<=^|[\s!-~])\p{Default_Ignorable_Code_Point}+/gu;

/** What CI systems obey in a log. A space after the match disarms each, and leaves it readable. */
const COMMAND_STARTS = [
  // GitHub: `::name::`
  /^[^\S\n]*:(?=:)/gm,
  // GitHub's legacy `##[name]`, Azure's `##vso[` and TeamCity's `##teamcity[`
  /##(?=[a-z]{0,20}\[)/gi,
  // GitLab: `section_start:`
  /section_(?:start|end)(?=:)/g,
];

/** Untrusted text that neither a terminal nor a CI system takes for a command. */
export function inert(text: string): string {
  const visible = printable(stripAnsi(text)).replace(INVISIBLE, '');
  return COMMAND_STARTS.reduce((rest, start) => rest.replace(start, '$& '), visible);
}

/** Untrusted text as one inert line of at most `limit` characters. */
export function inertLine(text: string, limit = 200): string {
  return oneLine(inert(text.slice(0, 20 * limit)), limit);
}
