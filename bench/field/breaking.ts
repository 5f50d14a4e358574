// Edits that still compile, and that make a source file fail when it runs. Only tests can notice them.
import { join } from 'node:path';
import type { Call } from '../../src/core/call.js';
import { shellQuote } from '../../src/core/text.js';

const MOST_EDITS = 8;

/** Either `ending` is added to the file, or `opening` follows each line that `opens` matches. */
type Breaker = { files: RegExp } & ({ ending(text: string): string } | { opens: RegExp; opening: string });

const BREAKERS: Breaker[] = [
  { files: /(?<!\.d)\.[cm]?[jt]sx?$/, ending: (text) => `throw new Error()${/;$/m.test(text) ? ';' : ''}` },
  { files: /\.py$/, ending: () => 'raise RuntimeError' },
  { files: /\.rb$/, ending: () => 'raise' },
  { files: /\.go$/, ending: () => 'func init() { panic("broken") }' },
  { files: /\.rs$/, opens: /^ *(?:pub(?:\(\w+\))? )?fn .*\{$/, opening: 'if true { panic!() }' },
  {
    files: /\.java$/,
    opens: /^(?:\w+ )*class .*\{$/,
    opening: '    static { if (true) throw new IllegalStateException(); }',
  },
];

/** A file, with its text in each state that the backlog's branch may be in. */
export interface Victim {
  path: string;
  texts: string[];
}

export function isBreakable(path: string): boolean {
  return BREAKERS.some(({ files }) => files.test(path));
}

export function callsThatBreak({ path, texts }: Victim, workspace: string): Call[] {
  const breaker = BREAKERS.find(({ files }) => files.test(path));
  const [text = ''] = texts;
  if (breaker === undefined) return [];
  if ('ending' in breaker) {
    return [{ tool: 'Bash', input: { command: `cat >> ${shellQuote(path)} <<'END'\n\n${breaker.ending(text)}\nEND` } }];
  }
  const lines = new Set(text.split('\n').filter((line) => breaker.opens.test(line)));
  const lasting = [...lines].filter((line) => texts.every((each) => each.includes(line))).slice(0, MOST_EDITS);
  const file_path = join(workspace, path);
  return [
    { tool: 'Read', input: { file_path, limit: 1 } },
    ...lasting.map((line) => ({
      tool: 'Edit',
      input: { file_path, old_string: line, new_string: `${line}\n${breaker.opening}`, replace_all: true },
    })),
  ];
}
