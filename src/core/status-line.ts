export type Claim = 'complete' | 'incomplete' | 'blocked';

const STATUS = /STATUS[*_`]{0,3}:[ \t*_`]{0,8}(complete|incomplete|blocked)(?![a-z])/.source;
const LINE_START = `^[ \\t*_\`#>-]{0,8}${STATUS}`;
const OWN_LINE = new RegExp(LINE_START, 'gim');
const ANYWHERE = new RegExp(`(?<![a-z])${STATUS}`, 'gi');
const WITH_PUNCTUATION = new RegExp(`${LINE_START}[*_\`]{0,3}[ \\t.,:;!–—-]*(?:[*_\`]{1,3}(?=\\s|$))?`, 'i');

/**
 * What a message says of the task, if anything. The last `STATUS` line counts, however Markdown dresses it. Where
 * the words after it say otherwise, the task is not complete.
 */
export function readClaim(message: string): Claim | undefined {
  const lastLine = [...message.matchAll(OWN_LINE)].at(-1);
  const claims = [...message.slice(lastLine?.index).matchAll(ANYWHERE)].map(([, word]) => word?.toLowerCase() as Claim);
  return claims.find((claim) => claim !== 'complete') ?? claims[0];
}

/** The words that follow the claim on a `STATUS` line. Undefined for any other line. */
export function afterClaim(line: string): string | undefined {
  const claim = WITH_PUNCTUATION.exec(line)?.[0];
  if (claim === undefined) return undefined;
  const rest = line.slice(claim.length).trim();
  const isBoldThroughout = claim.split('**').length === 2;
  return isBoldThroughout ? rest.replace(/\*\*$/, '') : rest;
}
