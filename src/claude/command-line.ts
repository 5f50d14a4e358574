import { writeFileSync } from 'node:fs';
import { UsageError } from '../core/errors.js';

/** Linux takes 128 KB in one argument. */
const LONGEST_ARGUMENT = 100_000;

/** Flags that users may not pass on, by the reason. */
const REFUSED: Record<string, string[]> = {
  'it would disarm the gate': [
    '--bare',
    '--safe-mode',
    '--settings',
    '--managed-settings',
    '--permission-mode',
    '--permission-prompts',
    '--permission-prompt-tool',
    '--dangerously-skip-permissions',
    '--allow-dangerously-skip-permissions',
    '--enable-auto-mode',
  ],
  'the agent would run out of sight': [
    '-p',
    '--print',
    '--bg',
    '--background',
    '--cloud',
    '--remote',
    '--desktop',
    '--teleport',
    '--tmux',
    '--ax-screen-reader',
    '--',
  ],
  'Chaperone keeps the session; use `chaperone resume`': [
    '-c',
    '--continue',
    '-r',
    '--resume',
    '--session-id',
    '--fork-session',
    '--from-pr',
    '--no-session-persistence',
  ],
  "use Chaperone's flag of that name": ['-w', '--worktree', '--model', '--fallback-model'],
};

export function checkClaudeArguments(args: string[]): void {
  for (const arg of args) {
    // Short flags can be joined, as in -pc.
    const flags = /^-[a-z]{2,}$/i.test(arg) ? [...arg.slice(1)].map((letter) => `-${letter}`) : arg.split('=', 1);
    const refusal = Object.entries(REFUSED).find(([, refused]) => flags.some((flag) => refused.includes(flag)));
    if (refusal) throw new UsageError(`--claude-arg ${arg} is refused: ${refusal[0]}`);
  }
}

export interface Invocation {
  executable: string;
  settingsFile: string;
  /** Where a prompt that does not fit an argument is put. */
  promptFile: string;
  sessionId: string;
  resume: boolean;
  model: string | null;
  verbose: boolean;
  extra: string[];
  prompt: string;
}

export function commandLine(invocation: Invocation): { file: string; args: string[] } {
  const { executable, model, prompt, promptFile } = invocation;
  const args = [
    ...['--settings', invocation.settingsFile],
    // The default mode is `auto`, in which a call that no hook answers would run without a prompt.
    ...['--permission-mode', 'default'],
    // After those, since an extra flag that lacks its value swallows the next word.
    ...invocation.extra,
    ...[invocation.resume ? '--resume' : '--session-id', invocation.sessionId],
    ...(model === null ? [] : ['--model', model]),
    ...(invocation.verbose ? ['--verbose'] : []),
  ];
  if (prompt === '') return { file: executable, args };
  // A lone word could be taken for a subcommand.
  if (Buffer.byteLength(prompt) <= LONGEST_ARGUMENT && !prompt.includes('\0')) {
    return { file: executable, args: [...args, '--', /\s/.test(prompt) ? prompt : `${prompt} `] };
  }
  // Claude Code takes piped input as its prompt, byte for byte, where a paste would lose tabs.
  writeFileSync(promptFile, prompt, { mode: 0o600 });
  return { file: '/bin/sh', args: ['-c', 'exec "$@" < "$0"', promptFile, executable, ...args] };
}
