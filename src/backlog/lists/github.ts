// What `gh issue list --json` prints. The REST API's issues have the same fields, or like ones.
import * as z from 'zod';
import { fault, type Item, joinParts, needsOf, type ReadList, type Skip, section, titleOf } from './item.js';
import { anyText, expectAt, type JsonFile } from './json.js';
import { type Block, flatten, parseBlocks } from './markdown/blocks.js';
import { headOf } from './markdown/marks.js';
import { findReferences } from './markdown/references.js';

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

type Issue = z.infer<typeof issue>;

const SKIPPING_LABELS: [RegExp, holdsUp: boolean][] = [
  [/^(?:won'?t[ -]?(?:fix|do)|duplicate|invalid|question)$/, false],
  [/^(?:blocked|deferred|on[ -]hold|postponed|icebox)$/, true],
];
/** What `gh issue list` stops at, unless it is given `--limit`. */
const DEFAULT_PAGE = 30;
/** `other/repo#3` is no issue of this list. */
const NUMBER = /(?<![\w/])#(\d+)\b|\/issues\/(\d+)\b|^issues?\s+(\d+)\b/gi;

export function readGithubIssues(file: JsonFile): ReadList {
  const issues = expectAt(file, [], z.array(issue))
    .map((row, index) => ({ ...row, blocks: flatten(parseBlocks((row.body ?? '').split(/\r?\n/))), index }))
    .sort((a, b) => Number(a.number) - Number(b.number));
  const listed = new Set(issues.map(({ number }) => number));
  const parents = findParents(issues, listed);
  const containers = new Set([...parents.values()].map(({ number }) => number));
  const partsOf = (id: string): string[] =>
    containers.has(id) ? [...parents].flatMap(([part, { number }]) => (number === id ? partsOf(part) : [])) : [id];
  const warnings =
    issues.length === DEFAULT_PAGE
      ? ['The list has exactly 30 issues, which is where `gh issue list` stops without --limit.']
      : [];
  const items = issues.map((row): Item => {
    const place = (): ReturnType<Item['place']> => file.placeOf([row.index]);
    const above = ancestorsOf(row, parents, place);
    const done = row.state?.toLowerCase() === 'closed' && !isNotPlanned(row);
    const waits = [...new Set([row, ...above].flatMap(blockersOf))].filter((id) => id !== row.number);
    const skip = [row, ...above].map(skipOf).find(Boolean);
    // `gh` lists only open issues, so what an issue waited for is often gone from the list.
    for (const id of done || skip ? [] : waits.filter((each) => !listed.has(each))) {
      warnings.push(`${row.number} depends on ${id}, which is not in the list. It starts without that.`);
    }
    return {
      id: row.number,
      title: titleOf(row.title),
      text: joinParts(row.title, row.body),
      context: [
        ...above.map(({ number, title, body }) => section(`It is a part of issue #${number}`, joinParts(title, body))),
        ...(row.comments ?? []).map(({ body }) => section('A comment', body)),
      ],
      needs: needsOf(
        waits
          .filter((id) => listed.has(id))
          .flatMap(partsOf)
          .filter((id) => id !== row.number),
        'the issue, or one that it is a part of, says so',
      ),
      done,
      skip:
        skip ??
        (containers.has(row.number)
          ? { reason: 'is made up of other issues, whose agents are told of it', holdsUp: false }
          : undefined),
      place,
    };
  });
  return { format: 'GitHub issues', introduction: '', items, warnings };
}

type Parsed = Issue & { blocks: Block[] };

/** By the part's number. An issue whose boxes all name issues of the list only keeps track of those. */
function findParents(issues: Parsed[], listed: Set<string>): Map<string, Parsed> {
  const byNumber = new Map(issues.map((row) => [row.number, row]));
  const parents = new Map<string, Parsed>();
  for (const row of issues) {
    const blockers = blockersOf(row);
    const boxes = row.blocks
      .filter(({ kind }) => kind === 'item')
      .map(headOf)
      .filter(({ mark }) => mark === ' ');
    const parts = boxes.map(({ line }) => numbersIn(line)[0] ?? '');
    const isTracker = parts.every((id) => listed.has(id) && id !== row.number && !blockers.includes(id));
    for (const part of isTracker ? parts : []) parents.set(part, row);
  }
  for (const { number, parent } of issues) {
    const row = byNumber.get(parent?.number ?? '');
    if (row) parents.set(number, row);
  }
  return parents;
}

function ancestorsOf(row: Parsed, parents: Map<string, Parsed>, place: Item['place']): Parsed[] {
  const above: Parsed[] = [];
  for (let parent = parents.get(row.number); parent; parent = parents.get(parent.number)) {
    if (above.includes(parent)) throw fault(place(), `issue ${parent.number} is a part of itself`);
    above.push(parent);
  }
  return above;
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

function isNotPlanned({ stateReason, state_reason }: Issue): boolean {
  return /not_planned|duplicate/i.test(stateReason ?? state_reason ?? '');
}

function skipOf(row: Issue): Skip | undefined {
  if (row.pull_request) return { reason: 'is a pull request', holdsUp: row.state !== 'closed' };
  if (isNotPlanned(row)) return { reason: 'was closed as not planned', holdsUp: false };
  for (const label of row.labels ?? []) {
    const name = label.toLowerCase().replace(/^(?:status|type)[:/]\s*/, '');
    const holdsUp = SKIPPING_LABELS.find(([pattern]) => pattern.test(name))?.[1];
    if (holdsUp !== undefined) return { reason: `has the label "${label}"`, holdsUp };
  }
  return undefined;
}
