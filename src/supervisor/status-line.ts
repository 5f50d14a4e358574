const STATUS = /STATUS[*_`]{0,3}:[ \t*_`]{0,8}(in)?complete(?![a-z])/.source;
const OWN_LINE = new RegExp(`^[ \\t*_\`#>-]{0,8}${STATUS}`, 'gim');
const IN_PROSE = new RegExp(`\\b${STATUS}`, 'g');

/** What a message says of the task, if anything. The last `STATUS` line counts, however Markdown dresses it. */
export function saysIncomplete(message: string): boolean | undefined {
  const line = [...message.matchAll(OWN_LINE)].at(-1);
  // Inside a sentence only capitals count, and in doubt the task is unfinished.
  const claims = line ? [line] : [...message.matchAll(IN_PROSE)];
  return claims.length === 0 ? undefined : claims.some(([, negation]) => negation !== undefined);
}
