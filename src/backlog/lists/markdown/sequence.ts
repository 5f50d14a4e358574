// The order that a Markdown list has by its kind and its phases, besides the dependencies that it states.
import * as z from 'zod';
import { parseObject } from '../../../core/fields.js';
import { type Item, isOpen, joinParts, titleOf } from '../item.js';
import { chain, inStages } from '../stages.js';
import type { Entry, Group } from './entries.js';
import { pathOf, phaseOf } from './names.js';
import { allBlocks } from './outline.js';
import { type Source, textOf } from './source.js';

export interface Listed extends Item {
  /** Several, where tests that must fail are joined with the work that makes them pass. */
  entries: Entry[];
}

const PARALLEL = /[[(](?:P|(?:in |can run in )?parallel[^()[\]]*)[\])]/i;
const ABOUT_TESTS = /\btests?\b|\bTDD\b|\bRED\b/i;
const MUST_FAIL =
  /\b(?:must|should|will|expected to|they|it)\s+(?:\w+\s+){0,4}fails?\b|\bfailing\s+(?:\w+\s+)?tests?\b|\bfail\s+(?:before|first|initially)\b|\btests?[ -]first\b|\bTDD\b|\bRED\b/i;
const ALSO_IMPLEMENTS = /^#+\s.*\bimplementation\b|^\s*[-*+] \[.\].{0,30}\bimplement\s|\b(?:now pass|green)/im;

const waves = z.object({ waves: z.array(z.object({ tasks: z.array(z.coerce.string()) })) });

export function putInOrder(source: Source, items: Listed[]): Listed[] {
  const { whyInOrder } = source.dialect;
  if (whyInOrder === undefined) return orderInstalments(orderPhases(items));
  const joined = joinFailingTests(items);
  const byWave = source.dialect.hasNumberedSteps ? groupByWave(source, joined) : undefined;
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
      if (!/^(?:\W*\[\w+\])*\W*(?:write|add|create)\b.*\btests?\b/i.test(item.title) && !writesFailingTests(item))
        tests = undefined;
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
  const checksOnly = /^(?:run|verify|fix|ensure|checkpoint|implement|make)\b/i.test(title);
  return !checksOnly && ABOUT_TESTS.test(title) && MUST_FAIL.test(text) && !ALSO_IMPLEMENTS.test(text);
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

/** The tasks under "Phase 2" wait for those under "Phase 1". */
function orderPhases(items: Listed[]): Listed[] {
  const phasesByParent = new Map<Group | undefined, Map<Group, Listed[]>>();
  for (const item of items) {
    const phase = pathOf(item.entries[0]?.group).find(({ name }) => /^(?!part|epic)/i.test(phaseOf(name) ?? 'part'));
    if (!phase) continue;
    const phases = phasesByParent.get(phase.parent) ?? new Map<Group, Listed[]>();
    const members = phases.get(phase) ?? [];
    members.push(item);
    phasesByParent.set(phase.parent, phases.set(phase, members));
  }
  const series = [...phasesByParent.values()].map((phases) => [...phases.values()]);
  return replace(
    items,
    series.flatMap((phases) => inStages(phases, 'the phases follow each other')),
  );
}

/** "Importer, part 2" waits for "Importer, part 1", and so do "v2" and "v1". */
function orderInstalments(items: Listed[]): Listed[] {
  const byTitle = new Map<string, { item: Listed; number: number }[]>();
  for (const item of items) {
    const [, title, number] = /^(.{3,}?)\W+(?:part |v)(\d+)\W*(?:\(.*\))?$/i.exec(item.title) ?? [];
    if (title === undefined) continue;
    const series = byTitle.get(title) ?? [];
    if (Number(number) > (series.at(-1)?.number ?? -1)) series.push({ item, number: Number(number) });
    byTitle.set(title, series);
  }
  const series = [...byTitle.values()].map((instalments) => instalments.map(({ item }) => item));
  return replace(
    items,
    series.flatMap((links) => chain(links, 'it has the same title with an earlier number')),
  );
}

function replace(items: Listed[], changed: Listed[]): Listed[] {
  const byEntries = new Map(changed.map((item) => [item.entries, item]));
  return items.map((item) => byEntries.get(item.entries) ?? item);
}
