export type Claim = 'complete' | 'incomplete' | 'blocked';

const STATUS = /STATUS[*_`]{0,3}:[ \t*_`]{0,8}(complete|incomplete|blocked)(?![a-z])/.source;
const LINE_START = `^[ \\t*_\`#>-]{0,8}${STATUS}`;
const OWN_LINE = new RegExp(LINE_START, 'gim');
const ANYWHERE = new RegExp(`(?<![a-z])${STATUS}`, 'gi');
const WITH_PUNCTUATION = new RegExp(`${LINE_START}[*_\`]{0,3}[ \\t.,:;!–—-]*(?:[*_\`]{1,3}(?=\\s|$))?`, 'i');
/** Projects have a `status` too. Without capitals it is no claim in code, and `blocked` is none within a sentence. */
const CODE = /^[ \t]*(`{3,}|~{3,}).*\n[\s\S]*?^[ \t]*\1|(?<=\w[^`\n]{0,200})`[^`\n]+`/gm;
const SMALL_STATUS = /[sS]tatus/g;
const BLOCKED_IN_PROSE = /(\w(?<![fF]inal)[^\w\n]{1,8})[sS]tatus[*_`]{0,3}:[ \t*_`]{0,8}blocked/g;

/**
 * What a message says of the task, if anything. The last `STATUS` line counts, however Markdown dresses it. Where
 * the words after it say otherwise, the task is not complete.
 */
export function readClaim(whole: string): Claim | undefined {
  const message = whole.replace(CODE, (code) => code.replace(SMALL_STATUS, '')).replace(BLOCKED_IN_PROSE, '$1');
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
