const STATUS = /STATUS[*_`]{0,3}:[ \t*_`]{0,8}(in)?complete(?![a-z])/.source;
const OWN_LINE = new RegExp(`^[ \\t*_\`#>-]{0,8}${STATUS}`, 'gim');
const ANYWHERE = new RegExp(`(?<![a-z])${STATUS}`, 'gi');

/**
 * What a message says of the task, if anything. The last `STATUS` line counts, however Markdown dresses it. Where
 * the words after it say otherwise, the task is unfinished.
 */
export function saysIncomplete(message: string): boolean | undefined {
  const lastLine = [...message.matchAll(OWN_LINE)].at(-1);
  const claims = [...message.slice(lastLine?.index).matchAll(ANYWHERE)];
  return claims.length === 0 ? undefined : claims.some(([, negation]) => negation !== undefined);
}
