// What `gh issue list --json` prints. The REST API's issues have the same fields, or like ones.
import * as z from 'zod';
import { joinParts, needsOf, type ReadList, type Skip, section, titleOf } from './item.js';
import { anyText, expectAt, type JsonFile } from './json.js';
import { type Block, flatten, parseBlocks } from './markdown/blocks.js';
import { hasBox, headOf } from './markdown/marks.js';
import { findReferences } from './markdown/references.js';
import { type Issue, resolveParents } from './parents.js';

const issueNumber = z
  .union([z.number(), z.string()], 'a JSON list must come from `gh issue list --json number,title,body`')
  .transform(String);
const link = z.object({ number: issueNumber, state: anyText });
/** `gh` wraps some lists of issues in an object. */
const links = z.union([z.array(link), z.object({ nodes: z.array(link) }).transform(({ nodes }) => nodes)]).nullish();

const issue = z.object({
  number: issueNumber,
  title: z.string(),
  body: anyText,
  state: anyText,
  stateReason: anyText,
  state_reason: anyText,
  labels: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])).nullish(),
  // The REST API gives only their count.
  comments: z.union([z.number().transform(() => []), z.array(z.object({ body: z.string() }))]).nullish(),
  pull_request: z.unknown().optional(),
  blockedBy: links,
  parent: link.nullish(),
});

type Row = z.infer<typeof issue>;

const SKIPPING_LABELS: [RegExp, holdsUp: boolean][] = [
  [/^(?:won'?t[ -]?(?:fix|do)|duplicate|invalid|question)$/, false],
  [/^(?:blocked|deferred|on[ -]hold|postponed|icebox)$/, true],
];
/** What `gh issue list` stops at, unless it is given `--limit`. */
const DEFAULT_PAGE = 30;
const MAY_BE_CUT = 'The list has exactly 30 issues, which is where `gh issue list` stops without --limit.';
/** `other/repo#3` is no issue of this list. */
const NUMBER = /(?<![\w/])#(\d+)\b|\/issues\/(\d+)\b|^issues?\s+(\d+)\b/gi;

type Parsed = Row & { blocks: Block[]; index: number };

export function readGithubIssues(file: JsonFile): ReadList {
  const rows = expectAt(file, [], z.array(issue))
    .map((row, index) => ({ ...row, blocks: flatten(parseBlocks((row.body ?? '').split(/\r?\n/))), index }))
    .sort((a, b) => Number(a.number) - Number(b.number));
  const listed = new Set(rows.map(({ number }) => number));
  const trackers = findTrackers(rows, listed);
  const warnings = rows.length === DEFAULT_PAGE ? [MAY_BE_CUT] : [];
  const issues = rows.map((row): Issue => {
    const done = row.state?.toLowerCase() === 'closed' && !isNotPlanned(row);
    const skip = skipOf(row);
    const waits = [...new Set(blockersOf(row))].filter((id) => id !== row.number);
    // `gh` lists only open issues, so what an issue waited for is often gone from the list.
    for (const id of done || skip ? [] : waits.filter((each) => !listed.has(each))) {
      warnings.push(`${row.number} depends on ${id}, which is not in the list. It starts without that.`);
    }
    return {
      id: row.number,
      title: titleOf(row.title),
      text: joinParts(row.title, row.body),
      context: (row.comments ?? []).map(({ body }) => section('A comment', body)),
      needs: needsOf(
        waits.filter((id) => listed.has(id)),
        'the issue says so',
      ),
      parents: [row.parent?.number ?? trackers.get(row.number) ?? []].flat(),
      holdsParts: skip?.holdsUp,
      done,
      skip,
      place: () => file.placeOf([row.index]),
    };
  });
  return { format: 'GitHub issues', introduction: '', items: resolveParents(issues), warnings };
}

/** By the part's number. An issue whose boxes all name issues of the list only keeps track of those. */
function findTrackers(rows: Parsed[], listed: Set<string>): Map<string, string> {
  const trackers = new Map<string, string>();
  for (const row of rows) {
    const boxes = row.blocks.filter((block) => hasBox(block) && headOf(block).mark === ' ');
    const parts = boxes.map((box) => numbersIn(headOf(box).line)[0] ?? '');
    const blockers = parts.length > 0 ? blockersOf(row) : [];
    const isTracker = parts.every((id) => listed.has(id) && id !== row.number && !blockers.includes(id));
    for (const part of isTracker ? parts : []) trackers.set(part, row.number);
  }
  return trackers;
}

function blockersOf({ title, blocks, blockedBy }: Parsed): string[] {
  const heading: Block = { kind: 'heading', from: 0, to: 0, text: title, children: [] };
  // A template's "## Blocked by" has its numbers in the bullets below.
  const stated = findReferences([
    heading,
    ...blocks.map((block) => (/^dependencies$/i.test(block.text) ? { ...block, text: 'Depends on' } : block)),
  ])
    .filter(({ force, isApart }) => force !== 'hinted' || isApart)
    .flatMap(({ target }) => (/^\W*(?:#|https:|issues?\s|PR\s)/i.test(target) ? numbersIn(target) : []));
  const linked = (blockedBy ?? []).filter(({ state }) => state?.toLowerCase() !== 'closed').map(({ number }) => number);
  return [...stated, ...linked];
}

function numbersIn(text: string): string[] {
  return [...text.matchAll(NUMBER)].flatMap((match) => match.slice(1).find(Boolean) ?? []);
}

function isNotPlanned({ stateReason, state_reason }: Row): boolean {
  return /not_planned|duplicate/i.test(stateReason ?? state_reason ?? '');
}

function skipOf(row: Row): Skip | undefined {
  if (row.pull_request) return { reason: 'is a pull request', holdsUp: row.state !== 'closed' };
  if (isNotPlanned(row)) return { reason: 'was closed as not planned', holdsUp: false };
  for (const label of row.labels ?? []) {
    const name = label.toLowerCase().replace(/^(?:status|type)[:/]\s*/, '');
    const holdsUp = SKIPPING_LABELS.find(([pattern]) => pattern.test(name))?.[1];
    if (holdsUp !== undefined) return { reason: `has the label "${label}"`, holdsUp };
  }
  return undefined;
}
