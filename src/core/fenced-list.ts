// Finds the list of tasks in the last message of a `backlog plan` agent.
import { printable } from './text.js';

export interface FencedList {
  /** The message without its YAML, so that a `STATUS` or `NOTES` line inside a task is not taken for the agent's. */
  prose: string;
  /** The content of the last block, or nothing. */
  text: string;
  /** Why that is not, or may not be, the whole list. */
  problem: string | undefined;
}

interface Block {
  marks: string;
  indent: number;
  language: string;
  /** With the opening fence, and without the closing one. */
  lines: string[];
  closingLine?: string;
}

const FENCE = /^( *)(`{3,}|~{3,})([^`]*)$/;
const LIST_KEY = /^["']?(?:tasks|introduction)["']?[ \t]*:/m;

export function findFencedList(message: string): FencedList {
  const parts = splitAtFences(printable(message));
  const blocks = parts.filter((part) => typeof part !== 'string');
  const last = blocks.at(-1);
  const prose = parts.flatMap((part) => {
    if (typeof part === 'string') return part;
    return isYaml(part) ? [] : [...part.lines, part.closingLine ?? ''];
  });
  return { prose: prose.join('\n').trim(), text: last ? contentOf(last) : '', problem: findProblem(blocks) };
}

function findProblem(blocks: Block[]): string | undefined {
  const last = blocks.at(-1);
  if (!last) return 'the message has no fenced block';
  if (last.closingLine === undefined) {
    return 'the last fenced block is not closed, so the list may be cut short. If it was too long, write a shorter one';
  }
  if (blocks.slice(0, -1).some(holdsList)) {
    return 'another fenced block follows the list or a part of it. Give the list once, in one block, and indent a fence inside a task as far as its text';
  }
  return isYaml(last) && holdsList(last) ? undefined : 'the last fenced block is not YAML with the key `tasks`';
}

/** A task's text may hold fences. YAML has them indented, so they do not close the block around it. */
function splitAtFences(message: string): (string | Block)[] {
  const parts: (string | Block)[] = [];
  let open: Block | undefined;
  for (const line of message.split('\n')) {
    const [, spaces = '', marks, info = ''] = FENCE.exec(line) ?? [];
    if (open && marks?.startsWith(open.marks) && spaces.length <= open.indent && info.trim() === '') {
      open.closingLine = line;
      open = undefined;
    } else if (open) {
      open.lines.push(line);
    } else if (marks) {
      open = { marks, indent: spaces.length, language: info.trim(), lines: [line] };
      parts.push(open);
    } else {
      parts.push(line);
    }
  }
  return parts;
}

function contentOf({ lines: [, ...lines], indent }: Block): string {
  const margin = new RegExp(`^ {0,${indent}}`);
  return lines.map((line) => `${line.replace(margin, '')}\n`).join('');
}

function holdsList(block: Block): boolean {
  return LIST_KEY.test(contentOf(block));
}

function isYaml(block: Block): boolean {
  return /^ya?ml\b/i.test(block.language) || (block.language === '' && holdsList(block));
}
