import { createRequire } from 'node:module';
import { type Context, createContext, Script } from 'node:vm';
import { asFields } from '../core/fields.js';

/** A user's regex, whose time is bounded on any text. */
export interface BoundedRegex {
  source: string;
  test(text: string): boolean;
  /** The match and its groups. Like `test`, it throws a `SlowRegexError` where the regex cannot be run in time. */
  exec(text: string): (string | undefined)[] | null;
  toString(): string;
}

export class SlowRegexError extends Error {
  override readonly name = 'SlowRegexError';
}

type Search = BoundedRegex['exec'];

const LIMIT_MS = 500;
/** A regex that has once taken this long is left to the linear engine from then on. */
const PATIENCE_MS = 20;
/** The most steps of backtracking that may be taken without a clock. */
const SAFE_STEPS = 1e7;
/** JavaScript's engine hardly looks at the clock while it tries a row of optional parts, as in `a?a?a?`. */
const MOST_OPTIONAL_PARTS = 20;
const OPTIONAL_PART = /(?<![(*+}])\?|\{0?,1\}/g;

let clock: { script: Script; context: Context } | undefined;

/**
 * JavaScript's engine matches the regex, against a time limit. Where it is slow, a linear-time engine takes its place.
 * That one has no lookaround and no backreferences, so a regex with those fails on a text that takes too long.
 */
export function compileRegex(source: string, flags: '' | 'i' | 'u' | 'iu' = ''): BoundedRegex {
  const native = new RegExp(source, flags);
  // The shape has a plain letter for each escape and each class of characters.
  const shape = source.replace(/\\./gs, 'x').replace(/\[[^\]]*\]/g, 'x');
  const safeLength = longestSafeText(shape, source.length);
  const canBeStopped = countOptionalInRow(shape) <= MOST_OPTIONAL_PARTS;
  let linear: Search | undefined;

  function exec(text: string): ReturnType<Search> {
    if (linear) return linear(text);
    if (text.length <= safeLength) return native.exec(text);
    const quick = canBeStopped ? withinLimit(() => native.exec(text), PATIENCE_MS) : undefined;
    if (quick !== undefined) return quick;
    linear = compileLinear(source, native.ignoreCase);
    if (linear) return linear(text);
    const slow = canBeStopped ? withinLimit(() => native.exec(text), LIMIT_MS) : undefined;
    if (slow !== undefined) return slow;
    throw new SlowRegexError(`the pattern ${native} cannot be matched within the limit of ${LIMIT_MS} ms`);
  }
  return { source: native.source, exec, test: (text) => exec(text) !== null, toString: () => String(native) };
}

/** The most optional parts that one match can pass through. Of a choice, only the branch with the most counts. */
function countOptionalInRow(shape: string): number {
  const inWorstBranch = (choice: string): number =>
    Math.max(...choice.split('|').map((branch) => branch.match(OPTIONAL_PART)?.length ?? 0));
  const flatter = shape.replace(/\([^()]*\)/g, (group) => `${'x?'.repeat(inWorstBranch(group))}x`);
  return flatter === shape ? inWorstBranch(shape) : countOptionalInRow(flatter);
}

/** A clock costs more than most matches, so it is left out where the regex's shape bounds the work. */
function longestSafeText(shape: string, length: number): number {
  if (/\)[*+{]/.test(shape)) return -1;
  const count = (pattern: RegExp): number => shape.match(pattern)?.length ?? 0;
  const choices = 2 ** count(/\||(?<![(*+}])\?/g) * length;
  const loops = count(/[*+{]/g) + 1;
  return choices > SAFE_STEPS ? -1 : (SAFE_STEPS / choices) ** (1 / loops);
}

/** Undefined if the time ran out. */
function withinLimit<Value>(work: () => Value, timeout: number): Value | undefined {
  clock ??= { script: new Script('work()'), context: createContext() };
  clock.context.work = work;
  try {
    return clock.script.runInContext(clock.context, { timeout }) as Value;
  } catch (error) {
    // This error is made in the script's own context, so it is no instance of our `Error`.
    if (asFields(error).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}

/** Undefined if the regex uses what the linear engine lacks. */
function compileLinear(source: string, ignoreCase: boolean): Search | undefined {
  // Few runs ever need it, and matching cannot wait for `import()`.
  const { RE2JS, RE2JSSyntaxException } = createRequire(import.meta.url)('re2js') as typeof import('re2js');
  try {
    const regex = RE2JS.compile(RE2JS.translateRegExp(source), ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
    return (text) => {
      const matcher = regex.matcher(text);
      if (!matcher.find()) return null;
      return Array.from({ length: matcher.groupCount() + 1 }, (_, group) => matcher.group(group) ?? undefined);
    };
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return undefined;
    throw error;
  }
}
