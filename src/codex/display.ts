// Codex has no screen. Its conversation is printed as text, for the log, the recording, the board and `attach`.

import stripAnsi from 'strip-ansi';
import { type Call, describeCall, inFolder } from '../core/call.js';
import { asFields, asText, type Fields } from '../core/fields.js';
import type { Mask } from '../core/mask.js';
import { clip, lastLines, plural, printable } from '../core/text.js';
import type { Print } from '../terminal/terminal.js';

/** How each kind of entry starts, its colour, and how many lines of it are shown. */
const STYLES = {
  told: { sign: '>', colour: 36, lines: 60 },
  said: { sign: '●', colour: 0, lines: 400 },
  call: { sign: '●', colour: 1, lines: 20 },
  result: { sign: '  └', colour: 0, lines: 12 },
  trouble: { sign: '  └', colour: 31, lines: 12 },
};
const LONGEST_LINE = 1000;

export interface Display {
  told(text: string): void;
  call(call: Call, folder: string | undefined, refusal: string | undefined): void;
  /** Codex's own errors and warnings. */
  trouble(text: string): void;
  onNotification(method: string, params: Fields): void;
  lastOutput(): string;
}

export function createDisplay(print: Print, mask: Mask): Display {
  let last = '';

  function show(kind: keyof typeof STYLES, text: string): void {
    const { sign, colour, lines: most } = STYLES[kind];
    // A secret is masked before anything is cut, since half of one is no longer found.
    const lines = shorten(
      mask(printable(stripAnsi(text)))
        .trim()
        .split('\n'),
      most,
    );
    if (lines.join('') === '') return;
    const indented = lines.map(
      (line, at) => `${at === 0 ? sign : ' '.repeat(sign.length)} ${clip(line, LONGEST_LINE)}`,
    );
    last = lastLines(`${last}\n${indented.join('\n')}`.trimStart(), 20);
    print(sign.startsWith(' ') ? indented : ['', ...indented], colour);
  }

  function showItem({ type, text, exitCode, aggregatedOutput, status, error }: Fields): void {
    if (type === 'agentMessage') show('said', asText(text) ?? '');
    else if (type === 'contextCompaction') show('result', 'The conversation was compacted.');
    // A command that was refused has -1, and its reason has been shown.
    else if (type === 'commandExecution' && exitCode !== -1) {
      show('result', `${exitCode ? `Exit code ${exitCode}\n` : ''}${asText(aggregatedOutput) ?? ''}`);
    } else if (status === 'failed') show('trouble', asText(asFields(error).message) ?? '');
  }

  return {
    told: (text) => show('told', text),
    trouble: (text) => show('trouble', text),
    call(call, folder, refusal): void {
      show('call', inFolder(describeCall(call), folder));
      show('trouble', refusal ?? '');
    },
    onNotification(method, { item, error, message, summary }): void {
      if (method === 'item/completed') showItem(asFields(item));
      else if (method === 'error') show('trouble', asText(asFields(error).message) ?? '');
      else if (method === 'warning' || method === 'configWarning') show('trouble', asText(message ?? summary) ?? '');
    },
    lastOutput: () => last,
  };
}

/** The end of a command's output says as much as its start. */
function shorten(lines: string[], most: number): string[] {
  if (lines.length <= most + 1) return lines;
  return [...lines.slice(0, most / 2), `… ${plural(lines.length - most, 'line')}`, ...lines.slice(-most / 2)];
}
