// The order that a Markdown list has by its kind, besides the dependencies that it states.
import * as z from 'zod';
import { parseObject } from '../../../core/fields.js';
import { isOpen, joinParts, titleOf } from '../item.js';
import { anyOf, inTurn, pattern } from '../patterns.js';
import { inStages } from '../stages.js';
import type { Entry, Listed } from './groups.js';
import { orderByNumbers } from './numbered-order.js';
import { allBlocks } from './outline.js';
import { type Source, textOf } from './source.js';

const PARALLEL = /[[(](?:P|(?:in |can run in )?parallel[^()[\]]*)[\])]/i;
const NAME_OF_METHOD = /\b(?:TDD|RED|Red(?= [Pp]hase))\b/;
const ABOUT_TESTS = /\btests?\b/i;
/** It may start with tags such as `[P]`. */
const WRITES_TESTS = /^(?:\W*\[\w+\])*\W*(?:write|add|create)\b.*\btests?\b/i;
const DEALS_WITH_TESTS = /^(?:run|verify|ensure|checkpoint|implement|make|fix|repair|remove|delete|investigate)\b/i;
const MUST_FAIL = pattern(
  'i',
  /\b/,
  anyOf(
    // In "login should fail with a bad password", it is not the test that fails.
    inTurn(/(?:must|should|will|expected to|they|it)\s+(?:\w+\s+){0,4}fails?\b/, /(?! (?:with|when|if|on|for)\b)/),
    /failing\s+(?:\w+\s+)?tests?\b/,
    /fail\s+(?:before|first|initially|on (?:the )?unfixed)\b/,
    /tests?[ -]first\b/,
  ),
);
const ALSO_IMPLEMENTS = pattern(
  'im',
  anyOf(/^#+\s.*\bimplementation\b/, /^[ \t]*[-*+] \[.\].{0,30}\bimplement\s/, /\b(?:now pass|green)/),
);

const waves = z.object({ waves: z.array(z.object({ tasks: z.array(z.coerce.string()) })) });

export function putInOrder(source: Source, items: Listed[]): Listed[] {
  const { whyInOrder } = source.dialect;
  if (whyInOrder === undefined) return orderByNumbers(items);
  const joined = joinFailingTests(items);
  const byWave = source.dialect.kind === 'steps' ? groupByWave(source, joined) : undefined;
  return byWave ? inStages(byWave, "the list's waves follow each other") : inStages(groupParallel(joined), whyInOrder);
}

/** Tests that must fail could never pass the checks alone, so they are one task with the step that follows. */
function joinFailingTests(items: Listed[]): Listed[] {
  const joined: Listed[] = [];
  const newIds = new Map<string, string>();
  let tests: Listed | undefined;
  for (const item of items) {
    if (tests && isOpen(item)) {
      newIds.set(item.id, tests.id);
      Object.assign(tests, join(tests, item));
      if (!WRITES_TESTS.test(item.title) && !writesFailingTests(item)) tests = undefined;
      continue;
    }
    joined.push({ ...item });
    if (isOpen(item) && writesFailingTests(item)) tests = joined.at(-1);
  }
  return joined.map((item) => {
    const needs = item.needs.map((need) => ({ ...need, id: newIds.get(need.id) ?? need.id }));
    return { ...item, needs: item.entries.length > 1 ? needs.filter(({ id }) => id !== item.id) : needs };
  });
}

function writesFailingTests({ title, text }: Listed): boolean {
  const isAboutTests = ABOUT_TESTS.test(title) || NAME_OF_METHOD.test(title);
  const mustFail = MUST_FAIL.test(text) || NAME_OF_METHOD.test(text);
  return isAboutTests && mustFail && !DEALS_WITH_TESTS.test(title) && !ALSO_IMPLEMENTS.test(text);
}

function join(first: Listed, next: Listed): Listed {
  const place = { ...first.place(), lastLine: next.place().lastLine };
  return {
    ...first,
    title: titleOf(`${first.title} + ${next.title}`),
    text: joinParts(first.text, next.text),
    context: [...new Set([...(first.context ?? []), ...(next.context ?? [])])],
    needs: [...first.needs, ...next.needs],
    entries: [...first.entries, ...next.entries],
    place: () => place,
  };
}

/** Steps that follow each other in one group, and are all marked as parallel, share a stage. */
function groupParallel(items: Listed[]): Listed[][] {
  const stages: Listed[][] = [];
  let previous: Entry | undefined;
  for (const item of items) {
    const [entry] = item.entries;
    const isParallel = entry !== undefined && PARALLEL.test(entry.title);
    if (isParallel && previous?.group === entry.group) stages.at(-1)?.push(item);
    else stages.push([item]);
    previous = isParallel ? entry : undefined;
  }
  return stages;
}

/** Kiro ends a list with JSON that says which steps can run together. A step that it leaves out follows all above it. */
function groupByWave(source: Source, items: Listed[]): Listed[][] | undefined {
  const fences = allBlocks(source.root).filter(({ kind }) => kind === 'code');
  const graph = fences
    .map(({ from, to }) => waves.safeParse(parseObject(textOf(source, { from: from + 1, to: to - 1 }))).data)
    .find(Boolean);
  if (!graph) return undefined;
  const waveOf = new Map(graph.waves.flatMap(({ tasks }, wave) => tasks.map((label) => [label, wave])));
  const stages = graph.waves.map((): Listed[][] => [[]]);
  const before: Listed[][] = [];
  let latest = -1;
  for (const item of items) {
    const named = item.entries.flatMap(
      ({ label, group }) => waveOf.get(label ?? '') ?? waveOf.get(group.label ?? '') ?? [],
    );
    const wave = Math.max(-1, ...named);
    latest = Math.max(latest, wave);
    // The parts of a container that the graph names as a whole still follow each other.
    if (item.entries.some(({ label }) => waveOf.has(label ?? ''))) stages[wave]?.[0]?.push(item);
    else (stages[latest] ?? before).push([item]);
  }
  return [...before, ...stages.flat()];
}
