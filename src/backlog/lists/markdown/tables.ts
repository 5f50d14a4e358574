// A table with a column of tasks and one of their states is a list too.
import { excerptOf, fault, PLAN_HINT } from '../item.js';
import { type Block, placeOf, type Span } from './blocks.js';
import { plain } from './marks.js';
import { stateOfValue } from './words.js';

const COLUMNS = {
  task: /^(?:tasks?|items?|to[ -]?do|action|work|title)\b(?! (?:id|#|no))/i,
  state: /^(?:status|state|done)\b/i,
  id: /^(?:(?:task )?id|#|no\.?)$/i,
};
const TICKED = /^(?:[✅✔✓☑xX]\ufe0f?|\[[xX]\]|yes)$/iu;
const EMPTY = /^(?:[☐⬜🔲⏳🔄🚧]\ufe0f?|\[\s?\]|no|)$/iu;
const OPEN_CELL =
  /\|\s*(?:-\s*)?(?:\[\s?\]|[☐⬜🔲⏳❌]|\W{0,4}(?:to[ -]?do|pending|open|not started|planned|in progress)\W{0,4}\|)/iu;

/** For a file that has no other marked tasks. Each row becomes an item with a box, and the table's head stays a note. */
export function withRowsAsItems(file: string, lines: string[], blocks: Block[]): Block[] {
  return blocks.flatMap((block) => {
    if (block.kind !== 'table') return block;
    const [head = [], , ...rows] = lines.slice(block.from, block.to).map(cellsOf);
    const [task = -1, state = -1, id = -1] = Object.values(COLUMNS).map((name) =>
      head.findIndex((cell) => name.test(cell)),
    );
    if (task === -1 || state === -1) {
      if (!lines.slice(block.from, block.to).some((line) => OPEN_CELL.test(line))) return block;
      throw fault(
        placeOf({ file }, block),
        `this table may hold tasks. If it does, call its columns "Task" and "Status". If not, give the tasks boxes. ${PLAN_HINT}`,
      );
    }
    const items = rows.map((cells, index): Block => {
      const row = { kind: 'item', from: block.from + 2 + index, to: block.from + 3 + index, isRow: true } as const;
      const { box, remark } = readState(cells[state] ?? '') ?? refuseState(file, row, cells[state] ?? '');
      const fields = cells.flatMap((cell, at) =>
        cell && ![task, state, id].includes(at) ? `${head[at]}: ${cell}` : [],
      );
      const first = [box, cells[id] && `Task ${cells[id]}:`, cells[task], remark].filter(Boolean).join(' ');
      return { ...row, text: [first, ...fields].join('\n'), children: [] };
    });
    return [{ ...block, to: block.from + 2 }, ...items];
  });
}

function cellsOf(line: string): string[] {
  const cells = line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/);
  return cells.map((cell) => cell.replaceAll('**', '').trim());
}

function readState(cell: string): { box: string; remark?: string } | undefined {
  const state = stateOfValue(plain(cell));
  if (state === 'done' || TICKED.test(cell)) return { box: '[x]' };
  if (state === 'open' || EMPTY.test(cell)) return { box: '[ ]' };
  return state && { box: '[ ]', remark: `(${state.holdsUp ? 'deferred' : 'cancelled'}: ${cell})` };
}

function refuseState(file: string, row: Span, cell: string): never {
  throw fault(
    placeOf({ file }, row),
    `"${excerptOf(cell)}" is no state that Chaperone knows. Write "open", "done" or "deferred"`,
  );
}
