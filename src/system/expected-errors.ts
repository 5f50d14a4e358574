// A catch names the errors that it expects. Any other error goes on to the caller, with its cause.
import { codeOf } from '../core/errors.js';

/** Nothing is at the path. */
export const MISSING = ['ENOENT', 'ENOTDIR'];
/** Nothing is at the path that this user can look at. For paths that someone else chose. */
export const OUT_OF_REACH = [...MISSING, 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG'];

/** The action's value, or undefined if it fails with one of these system codes. */
export function tolerate<Value>(codes: readonly string[], action: () => Value): Value | undefined {
  try {
    return action();
  } catch (error) {
    return rethrowUnless(codes)(error);
  }
}

/** The action's value, or undefined if its file does not exist. */
export function ifExists<Value>(action: () => Value): Value | undefined {
  return tolerate(MISSING, action);
}

/** The same as `tolerate`, as the argument of a promise's `catch`. */
export function rethrowUnless(codes: readonly string[]): (error: unknown) => undefined {
  return (error) => {
    if (codes.includes(codeOf(error) ?? '')) return undefined;
    throw error;
  };
}
