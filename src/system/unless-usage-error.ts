import { UsageError } from '../core/errors.js';

/** The action's value, or undefined if it finds a fault in what a user wrote. Any other error goes on to the caller. */
export function unlessUsageError<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}
