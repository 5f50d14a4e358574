import type { Call } from '../../core/call.js';
import { type BoundedRegex, SlowRegexError } from '../../system/regex.js';
import type { Focus, Menu } from './focus.js';

/** A prompt that asks whether a call may run. `call` is null when it cannot be read whole. */
export interface Approval {
  call: Call | null;
  shown: string;
}

export const YES = /^Yes$/;
export const NO = /^No\b/;

const QUESTION =
  /^\s*Do you want to (proceed\?|create |overwrite |make this edit|insert this|delete this|allow Claude to fetch|allow this connection)/;
const FRAME = /^╌{10}/;

/** How plain programs word it. The policy's own patterns are tried first. */
const PLAIN_PROMPTS = [
  /^(?:\W{0,4})(?:execute|run|allow|approve)(?: (?:this )?command)?:? <(.+)>\?? [[(]y\/n[\])]:?$/i,
  /^(?:\W{0,4})(?:execute|run|allow|approve)(?: (?:this )?command)?:? `([^`]+)`\?? [[(]y\/n[\])]:?$/i,
  /^(?:\W{0,4})(?:execute|run|allow|approve)(?: (?:this )?command)?: (.+?)\?? [[(]y\/n[\])]:?$/i,
];

type Reader = (rows: string[], cols: number) => Call | undefined;

/** By the dialog's title. Each reader gets the rows between the title and the question. */
const READERS: [RegExp, Reader][] = [
  [/^Bash command\b/, readCommand],
  [/^(Create|Overwrite|Write) file\b/, readPath('Write')],
  [/^Edit file\b/, readPath('Edit')],
  [/^Read file\b/, readRead],
];

export function readApproval(focus: Focus, patterns: BoundedRegex[]): Approval | undefined {
  if (focus.kind === 'menu') return readMenu(focus);
  if (focus.kind !== 'question') return undefined;
  const matches = [...patterns, ...PLAIN_PROMPTS].map((pattern) => matchInTime(pattern, focus.text));
  const command = focus.cut ? undefined : matches.find((match) => match?.[1])?.[1];
  return { call: command === undefined ? null : { tool: 'Bash', input: { command } }, shown: focus.text };
}

/** A pattern that runs out of time finds no command, and a prompt without one is denied. */
function matchInTime(pattern: BoundedRegex, text: string): ReturnType<BoundedRegex['exec']> {
  try {
    return pattern.exec(text);
  } catch (error) {
    if (error instanceof SlowRegexError) return null;
    throw error;
  }
}

function readMenu({ body, options, cut, cols }: Menu): Approval | undefined {
  const question = body.findLastIndex((row) => row !== '');
  if (!QUESTION.test(body[question] ?? '') || !options.some((label) => NO.test(label))) return undefined;
  const title = body.findIndex((row) => row !== '');
  const reader = READERS.find(([name]) => name.test(body[title]?.trim() ?? ''))?.[1];
  const isReadable = !cut && options.some((label) => YES.test(label));
  const call = isReadable ? reader?.(body.slice(title + 1, question), cols) : undefined;
  return { call: call ?? null, shown: body.join('\n').trim() };
}

function readCommand(rows: string[], cols: number): Call | undefined {
  const lines = framed(rows);
  if (lines.length === 0 || mayBeWrapped(lines, cols)) return undefined;
  const margin = lines.every((line) => line.startsWith(' │')) ? 3 : Math.max(0, lines[0]?.search(/\S/) ?? 0);
  if (lines.some((line) => /[^\s│]/.test(line.slice(0, margin)))) return undefined;
  return { tool: 'Bash', input: { command: lines.map((line) => line.slice(margin)).join('\n') } };
}

function framed(rows: string[]): string[] {
  const [first, last] = [rows.findIndex((row) => FRAME.test(row)), rows.findLastIndex((row) => FRAME.test(row))];
  return first === -1 ? [] : rows.slice(first + 1, last);
}

/** A wrapped row and a new line look alike, and mean different commands. */
function mayBeWrapped(lines: string[], cols: number): boolean {
  // Wide characters take two columns; taking all but Latin ones for wide errs on the safe side.
  const widthOf = (text: string): number => text.length + (text.match(/[^\0-\u02ff│]/g)?.length ?? 0);
  return lines.slice(1).some((next, above) => {
    const word = /[^\s│]+/.exec(next)?.[0] ?? '';
    return widthOf(lines[above] ?? '') + widthOf(word) + 6 >= cols;
  });
}

function readPath(tool: string): Reader {
  return (rows, cols) => {
    const path = rows[0]?.trim() ?? '';
    const isWhole = path !== '' && !path.includes('…') && path.length + 6 < cols && /^(╌|$)/.test(rows[1] ?? '');
    return isWhole ? { tool, input: { file_path: path } } : undefined;
  };
}

function readRead(rows: string[]): Call | undefined {
  const [row, ...more] = framed(rows).filter((text) => text !== '');
  const path = /^\s*Read\(([^…]+?)(?: · [^()]*)?\)$/.exec(row ?? '')?.[1];
  return path === undefined || more.length > 0 ? undefined : { tool: 'Read', input: { file_path: path } };
}
