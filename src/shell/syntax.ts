// The one place that imports the parser.
import { type ParsedScript, parse } from 'unbash';

export type * from 'unbash';
export { forEachChild } from 'unbash';

const MAX_BYTES = 256 * 1024;
export const MAX_DEPTH = 64;

/** Ends the analysis of a line that cannot be read. */
export class UnparsedError extends Error {
  override readonly name = 'UnparsedError';
}

export function parseScript(source: string): ParsedScript {
  if (source.length > MAX_BYTES || Buffer.byteLength(source) > MAX_BYTES) {
    throw new UnparsedError(`it is over the limit of ${MAX_BYTES / 1024} KB`);
  }
  if (isFarTooDeep(source)) throw tooDeep();
  return parse(source);
}

/** The parser rescans the text at each level of substitution. This count ignores quotes, so it leaves a margin. */
function isFarTooDeep(source: string): boolean {
  let depth = 0;
  for (const [mark] of source.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    depth = Math.max(0, depth + (mark.length === 2 ? 1 : -1));
    if (depth > 2 * MAX_DEPTH) return true;
  }
  return false;
}

/** The parser recovers from errors and notes them on each nested script; a guess is no ground for a decision. */
export function requireSound(script: ParsedScript | undefined): ParsedScript {
  if (script === undefined) throw tooDeep();
  const [error] = script.errors ?? [];
  if (error === undefined) return script;
  throw /nest|depth/i.test(error.message) ? tooDeep() : new UnparsedError(`it has a syntax error (${error.message})`);
}

export function tooDeep(): UnparsedError {
  return new UnparsedError(`it is nested over the limit of ${MAX_DEPTH} levels`);
}
