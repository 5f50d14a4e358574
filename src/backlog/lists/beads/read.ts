// The issues.jsonl of beads: one JSON object a line.
import { isMapping } from '../../../config/problem.js';
import { asFields, asList, asText, type Fields } from '../../../core/fields.js';
import { joinParts, type Place, type ReadList, type Skipped, section, titleOf } from '../item.js';
import { expectAt, parseJson } from '../json.js';
import { NEED_FIELDS, readNeeds } from '../need-fields.js';
import { describeOtherFields, describeValue } from '../other-fields.js';
import { type Issue, resolveParents } from '../parents.js';
import { fieldsOfState } from '../states.js';
import { type Graph, graphOf, linksOf } from './links.js';
import { isDeleted, issueRow, type Row, standingOf } from './row.js';

const DEFAULT_PRIORITY = 2;
const BOOKKEEPING = [
  ...['_type', 'content_hash', 'owner', 'assignee', 'created_by', 'closed_by_session', 'compacted_at_commit'],
  ...['source_repo', 'source_repo_path', 'source_system', 'compaction_level', 'original_size'],
  ...['dependency_count', 'dependent_count', 'comment_count'],
];
const KNOWN_FIELDS = [...Object.keys(issueRow.shape), 'comments', ...NEED_FIELDS, ...BOOKKEEPING];

interface Lines {
  rows: Row[];
  /** What `bd remember` has kept for every agent. */
  memories: string[];
  skipped: Skipped[];
}

export function readBeads(path: string, text: string, now = Date.now()): ReadList {
  const { rows, memories, skipped } = readLines(path, text);
  const graph = graphOf(rows);
  const warnings: string[] = [];
  const issues = inPriorityOrder(rows).map((row) => {
    const { missing, ...issue } = issueOf(row, graph, now);
    for (const id of issue.done || issue.skip ? [] : missing) {
      warnings.push(`${row.id} depends on ${id}, which is not in the list. It starts without that.`);
    }
    return issue;
  });
  const introduction = section('What the project has noted for its agents', memories);
  return { format: 'beads', introduction, items: resolveParents(issues), skipped, warnings };
}

function readLines(file: string, text: string): Lines {
  const lines: Lines = { rows: [], memories: [], skipped: [] };
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    const place = (): Place => ({ file, line: index + 1 });
    const value = parseJson(file, line, index + 1);
    const fields = asFields(value);
    if (fields._type === 'memory') lines.memories.push(`${describeValue(fields.key)}: ${describeValue(fields.value)}`);
    else if (!isIssue(fields)) lines.skipped.push({ title: titleOf(line), reason: 'is no issue', place });
    else {
      const whole = isDeleted(fields) ? { title: '', ...fields } : fields;
      lines.rows.push(Object.assign(expectAt({ value: whole, placeOf: place }, [], issueRow), { place }));
    }
  }
  return lines;
}

function isIssue(row: Fields): boolean {
  return (row._type ?? 'issue') === 'issue' && ('title' in row || ('id' in row && 'status' in row));
}

/** Within a priority the oldest is first, since people file the steps of a plan in their order. */
function inPriorityOrder(rows: Row[]): Row[] {
  return rows
    .map((row) => ({
      row,
      rank: row.priority ?? DEFAULT_PRIORITY,
      made: Date.parse(asText(row.created_at) ?? '') || 0,
    }))
    .sort((a, b) => a.rank - b.rank || a.made - b.made)
    .map(({ row }) => row);
}

function issueOf(row: Row, graph: Graph, now: number): Issue & { missing: string[] } {
  const { state, holdsParts } = standingOf(row, now);
  const { needs, skip, remarks, missing } = linksOf(row, graph);
  const { dependencies, ...others } = row;
  const stated = state === 'open' ? readNeeds({ value: others, placeOf: row.place }, [], others) : [];
  return {
    id: row.id,
    title: titleOf(row.title),
    text: joinParts(
      row.title,
      row.description,
      section('Design', row.design),
      section('Acceptance criteria', row.acceptance_criteria),
    ),
    context: [
      ...describeOtherFields(row, KNOWN_FIELDS),
      section('Comments', asList(row.comments).map(describeComment)),
      section('Links', remarks),
    ],
    needs: [...needs, ...stated],
    missing,
    parents: graph.parents.get(row) ?? [],
    holdsParts: holdsParts || skip !== undefined,
    ...fieldsOfState(state === 'done' || isDeleted(row) ? state : (skip ?? state)),
    place: row.place,
  };
}

function describeComment(comment: unknown): string {
  const { author, text } = isMapping(comment) && 'text' in comment ? comment : { author: undefined, text: comment };
  return [author, text]
    .flatMap((part) => describeValue(part) || [])
    .join(': ')
    .replaceAll('\n', '\n  ');
}
