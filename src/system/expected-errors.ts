// A catch names the errors that it expects. Any other error goes on to the caller, with its cause.
import { codeOf } from '../core/errors.js';

/** Nothing is at the path. */
export const MISSING = ['ENOENT', 'ENOTDIR'];
/** No file can have the path. The last code is Node's, for a path with a NUL character. */
const IMPOSSIBLE = ['ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'];
/** The path is on a mount whose server has gone. */
const DEAD_MOUNT = ['ESTALE', 'ENOTCONN', 'EHOSTDOWN'];
/** Nothing is at the path that this user can look at. For paths that someone else chose. */
export const OUT_OF_REACH = [...MISSING, ...IMPOSSIBLE, ...DEAD_MOUNT, 'EACCES', 'EPERM'];
/** This user can make or remove nothing at the path. */
export const NOT_WRITABLE = [...OUT_OF_REACH, 'EROFS'];
export const OUT_OF_SPACE = ['ENOSPC', 'EDQUOT', 'EFBIG'];
/** A wait was ended by its signal. */
export const ABORTED = ['ABORT_ERR'];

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

/** For work that may meet any refusal of the system, such as a full disk. A mistake in the code still goes on. */
export function tolerateSystemErrors<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch (error) {
    return rethrowUnlessSystemError(error);
  }
}

/** The same as `tolerateSystemErrors`, as the argument of a promise's `catch`. */
export function rethrowUnlessSystemError(error: unknown): undefined {
  if (error instanceof Error && 'syscall' in error) return undefined;
  throw error;
}
