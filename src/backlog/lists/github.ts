// What `gh issue list --json` prints. The REST API's issues have the same fields, or like ones.
import * as z from 'zod';
import { joinParts, needsOf, type ReadList, type Skip, section, titleOf } from './item.js';
import { anyText, expectAt, type JsonFile } from './json.js';
import { type Block, flatten, parseBlocks } from './markdown/blocks.js';
import { hasBox, headOf } from './markdown/marks.js';
import { findReferences, type Reference } from './markdown/references.js';
import { type Issue, resolveParents } from './parents.js';
import { anyOf, inTurn, named, optional, pattern } from './patterns.js';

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
  url: anyText,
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
/** GitHub takes 65,536 characters, each of which may be two units here. A made-up file could take minutes to parse. */
const LONGEST_BODY = 2 * 65_536;
const MAY_BE_CUT = 'The list has exactly 30 issues, which is where `gh issue list` stops without --limit.';

const REPOSITORY = /[\w.-]{1,100}\/[\w.-]{1,100}/;
/** `#3`, `GH-3`, `issue 3`, `owner/name#3` or an issue's address. */
const MENTION = pattern(
  'gi',
  /(?<![\w/.-])/,
  anyOf(
    inTurn(optional(named('repository', REPOSITORY)), '#'),
    inTurn(/https:\/\/[\w.-]+\//, named('linked', REPOSITORY), '/issues/'),
    /GH-|issues?\s+/,
  ),
  /(?<number>\d+)\b/,
);
const STARTS_WITH_MENTION = pattern('i', /^\W{0,4}(?:(?:PR|issues?)\s+)?/, MENTION);
/** As in "Parser (#3)" or "Parser: #3". "Add a test for #3" is work of its own. */
const ENDS_WITH_MENTION = pattern('i', /(?:\(|[:–—-]\s)/, MENTION, /\W{0,4}$/);
/** The issues after these words are no dependencies. */
const ASIDE = /\b(?:but|not|see|related|unlike|blocks)\b/i;
const REPOSITORY_IN_URL = pattern('', named('repository', REPOSITORY), /\/issues\/\d+$/);

type Parsed = Row & { blocks: Block[]; blockers: string[]; index: number };

export function readGithubIssues(file: JsonFile): ReadList {
  const rows = expectAt(file, [], z.array(issue))
    .map(parseIssue)
    .sort((a, b) => Number(a.number) - Number(b.number));
  const listed = new Set(rows.map(({ number }) => number));
  const trackers = findTrackers(rows);
  const warnings = rows.length === DEFAULT_PAGE ? [MAY_BE_CUT] : [];
  const issues = rows.map((row): Issue => {
    const done = row.state?.toLowerCase() === 'closed' && !isNotPlanned(row);
    const skip = skipOf(row);
    const waits = row.blockers.filter((id) => id !== row.number);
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

function parseIssue(row: Row, index: number): Parsed {
  const body = (row.body ?? '').slice(0, LONGEST_BODY);
  const blocks = flatten(parseBlocks(body.split(/\r?\n/)));
  return { ...row, blocks, blockers: [...new Set(blockersOf(row, blocks))], index };
}

/** By the part's number. An issue whose open boxes all stand for other issues only keeps track of those. */
function findTrackers(rows: Parsed[]): Map<string, string> {
  const trackers = new Map<string, string>();
  for (const row of rows) {
    const boxes = row.blocks.filter((block) => hasBox(block) && headOf(block).mark === ' ');
    const parts = boxes.map((box) => issueOfBox(headOf(box).line, row));
    const noParts = new Set([row.number, ...row.blockers]);
    if (!parts.every((id) => id !== undefined && !noParts.has(id))) continue;
    for (const part of parts) if (part !== undefined) trackers.set(part, row.number);
  }
  return trackers;
}

function issueOfBox(line: string, row: Row): string | undefined {
  const words = withoutLinks(line);
  return numbersIn((STARTS_WITH_MENTION.exec(words) ?? ENDS_WITH_MENTION.exec(words))?.[0] ?? '', row)[0];
}

function blockersOf(row: Row, blocks: Block[]): string[] {
  const title: Block = { kind: 'heading', from: 0, to: 0, text: row.title, children: [] };
  // A template's "## Dependencies" has its numbers below it.
  const prose = [title, ...blocks].map((block) => ({
    ...block,
    text: /^dependencies$/i.test(block.text) ? 'Depends on' : withoutLinks(block.text),
  }));
  const stated = findReferences(prose)
    .filter(namesIssues)
    .flatMap(({ target }) => numbersIn(target.split(ASIDE, 1).join(''), row));
  const linked = (row.blockedBy ?? []).filter(({ state }) => state?.toLowerCase() !== 'closed');
  return [...stated, ...linked.map(({ number }) => number)];
}

/** "It broke after #1" and "the size depends on the font, as in #1" name no dependency. */
function namesIssues({ force, isApart, target }: Reference): boolean {
  if (force === 'stated' || force === 'blocked') return true;
  return (force === 'mentioned' || isApart) && STARTS_WITH_MENTION.test(target);
}

/** A link to an issue becomes its address. */
function withoutLinks(text: string): string {
  return text.replace(/\[[^[\]]*\]\((https:[^()\s]*\/issues\/\d+)[^()\s]{0,100}\)/g, '$1');
}

/** Without the field `url`, an address is taken for one of this repository, and `owner/name#3` is not. */
function numbersIn(text: string, { url }: Row): string[] {
  const own = REPOSITORY_IN_URL.exec(url ?? '')?.groups?.repository?.toLowerCase();
  return [...text.matchAll(MENTION)].flatMap(({ groups: { repository, linked, number = '' } = {} }) => {
    const where = repository ?? (own && linked);
    return where === undefined || where.toLowerCase() === own ? number : [];
  });
}

function isNotPlanned({ stateReason, state_reason }: Row): boolean {
  return /not_planned|duplicate/i.test(stateReason ?? state_reason ?? '');
}

function skipOf(row: Row): Skip | undefined {
  if (row.pull_request) return { reason: 'is a pull request', holdsUp: row.state !== 'closed' };
  if (isNotPlanned(row)) return { reason: 'was closed as not planned', holdsUp: false };
  for (const label of row.labels ?? []) {
    const name = label.toLowerCase().replace(/^[\w-]+[:/]\s*/, '');
    const holdsUp = SKIPPING_LABELS.find(([pattern]) => pattern.test(name))?.[1];
    if (holdsUp !== undefined) return { reason: `has the label "${label}"`, holdsUp };
  }
  return undefined;
}
