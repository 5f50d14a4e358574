import { isatty } from 'node:tty';

/** `nohup` takes these off the terminal. That of macOS leaves the input on it. */
const REDIRECTED_BY_NOHUP = process.platform === 'darwin' ? [1, 2] : [0, 1, 2];

/** Calls `listener` with the name of each signal that asks this process to end. */
export function onInterrupt(listener: (name: string) => void): void {
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => listener(name));
  // `nohup` has SIGHUP ignored, but Node undoes that as it starts. So a hang-up counts only at a terminal.
  const isAtTerminal = REDIRECTED_BY_NOHUP.some((descriptor) => isatty(descriptor));
  process.on('SIGHUP', () => isAtTerminal && listener('SIGHUP'));
}

/** Aborts on the signals that ask a process to end, with the signal's name as its reason. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  onInterrupt((name) => controller.abort(name));
  return controller.signal;
}
