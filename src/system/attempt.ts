/** For system calls whose failure only means that the file or process is not there (any more). */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
