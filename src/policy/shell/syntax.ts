// The one place that imports the parser.
import { type ParsedScript, parse } from 'unbash';

export type * from 'unbash';
export { forEachChild } from 'unbash';

export const MAX_BYTES = 256 * 1024;
export const MAX_DEPTH = 64;

/** Ends the analysis of a line that cannot be read. */
export class UnparsedError extends Error {
  override readonly name = 'UnparsedError';
}

export function parseScript(source: string): ParsedScript {
  if (source.length > MAX_BYTES || Buffer.byteLength(source) > MAX_BYTES) {
    throw new UnparsedError(`it is over the limit of ${MAX_BYTES / 1024} KB`);
  }
  return parse(source);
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
