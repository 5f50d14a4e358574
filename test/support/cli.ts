import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, type Options } from 'execa';
import { tempDir } from './temp.js';

export const repository = fileURLToPath(new URL('../..', import.meta.url));
export const cliPath = join(repository, 'dist/cli.js');

/** An environment built from nothing, so that no test sees the machine's home, settings or keys. */
export function bareEnvironment(home = tempDir()): Record<string, string> {
  return {
    HOME: home,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    TERM: 'xterm-256color',
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    // A test must not take the machine's own lock against sleep.
    CHAPERONE_ALLOW_SLEEP: '1',
    npm_config_update_notifier: 'false',
  };
}

/** Runs the built command. Await it for `{exitCode, stdout, stderr}`; it never rejects. */
export function chaperone(args: string[], options: Options = {}) {
  return execa(process.execPath, [cliPath, ...args], {
    reject: false,
    extendEnv: false,
    ...(options.input === undefined && { stdin: 'ignore' }),
    ...options,
    env: options.env ?? bareEnvironment(),
  });
}
