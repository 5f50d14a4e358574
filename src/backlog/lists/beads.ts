// The issues.jsonl of beads: one JSON object a line.
import * as z from 'zod';
import { isMapping } from '../../config/problem.js';
import { listSome } from '../../report/phrases.js';
import { type Item, joinParts, needsOf, type Place, type ReadList, section, titleOf } from './item.js';
import { anyId, anyLines, anyText, expectAt, parseJson } from './json.js';

const issue = z.object({
  id: anyId,
  title: z.string(),
  description: anyText,
  design: anyText,
  acceptance_criteria: anyLines,
  status: anyText,
  priority: z
    .union([
      z.number(),
      z
        .string()
        .regex(/^P?\d$/)
        .transform((text) => Number(text.at(-1))),
    ])
    .nullish(),
  dependencies: z.array(z.object({ depends_on_id: anyId, type: anyText })).nullish(),
});

const DEFAULT_PRIORITY = 2;
/** Rows that beads keeps for its own agents. */
const NOT_WORK = ['message', 'agent', 'role', 'rig', 'event', 'gate'];

export function readBeads(path: string, text: string): ReadList {
  const leftOut = new Map<string, string>();
  const epics: string[] = [];
  const ranked: { item: Item; rank: number }[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    const place = (): Place => ({ file: path, line: index + 1 });
    const value = parseJson(path, line, index + 1);
    if (!isMapping(value)) continue;
    if (value.status === 'tombstone' || !isIssue(value)) {
      leftOut.set(String(value.id), value.status === 'tombstone' ? 'was deleted' : 'is no issue');
      continue;
    }
    const row = expectAt({ value, placeOf: place }, [], issue);
    const item = {
      id: row.id,
      title: titleOf(row.title),
      text: joinParts(
        row.title,
        row.description,
        section('Design', row.design),
        section('Acceptance criteria', row.acceptance_criteria),
      ),
      needs: needsOf(
        (row.dependencies ?? []).filter(({ type }) => type === 'blocks').map((need) => need.depends_on_id),
        'it is blocked by it',
      ),
      done: row.status === 'closed',
      place,
    };
    if (value.issue_type === 'epic' && !item.done) epics.push(item.id);
    ranked.push({ item, rank: row.priority ?? DEFAULT_PRIORITY });
  }
  const items = ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  for (const item of items) item.needs = item.needs.filter(({ id }) => !id.startsWith('external:') && !leftOut.has(id));
  const warnings: string[] = [];
  if (epics.length > 0)
    warnings.unshift(
      `An open epic is a task like any other, beside its children: ${listSome(epics, 5, String).join(', ')}.`,
    );
  return { format: 'beads', introduction: '', items, warnings };
}

function isIssue(row: Record<string, unknown>): boolean {
  if (row._type !== undefined && row._type !== 'issue') return false;
  return (
    ('title' in row || ('id' in row && 'status' in row)) &&
    !NOT_WORK.includes(String(row.issue_type)) &&
    row.is_template !== true
  );
}
