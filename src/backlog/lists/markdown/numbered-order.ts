// The tasks of a checklist are independent, except where numbers give them an order.
import { anyOf, pattern } from '../patterns.js';
import { inStages } from '../stages.js';
import { type Entry, type Group, type Listed, pathOf } from './groups.js';

/** Where a task stands in a series, such as in "Phase 2". */
interface Rank {
  /** Tells several series of one kind apart. */
  series: unknown;
  /** The tasks that share it are independent of each other. */
  stage: unknown;
  number: string;
}

const WORD_FOR_PHASE = anyOf('phase|stage|milestone|sprint|wave|week', 'fase|etapa|étape|этап|阶段|フェーズ');
/** "Stage a demo" has no number. */
const PHASE = pattern('iu', /^[^\p{L}]*/u, WORD_FOR_PHASE, /\s*(\d[\d.]*|(?<=\s)[A-Z]\b(?! \p{L}))/u);
const VERSION = /^[^\p{L}\d]*(?:(?:v|version\s+|release\s+)v?(\d+(?:\.\d+)*)|(\d+\.\d+\.\d+))/iu;
const INSTALMENT = /^(.{3,}?)\W+(?:part |v)(\d+)\W*(?:\(.*\))?$/i;
/** "Order page" is about something else. */
const ABOUT_ORDER = /\b(?:steps|order of)\b|\b(?:order|sequence)\W*$/i;

const SERIES: [why: string, rankOf: (entry: Entry, title: string) => Rank | undefined][] = [
  ['the phases follow each other', ({ group }) => rankByHeading(group, PHASE)],
  ['the versions follow each other', ({ group }) => rankByHeading(group, VERSION)],
  ['its heading calls for steps in order', rankAsStep],
  ['it has the same title with a higher number', rankAsInstalment],
];

export function orderByNumbers(items: Listed[]): Listed[] {
  return SERIES.reduce((listed, [why, rankOf]) => {
    const ranked = listed.flatMap((item) => {
      const rank = item.entries[0] && rankOf(item.entries[0], item.title);
      return rank ? { ...rank, item } : [];
    });
    const ordered = splitIntoRuns(ranked).flatMap((stages) => inStages(stages, why));
    const byEntries = new Map(ordered.map((item) => [item.entries, item]));
    return listed.map((item) => byEntries.get(item.entries) ?? item);
  }, items);
}

/** A series ends where its numbers start again. */
function splitIntoRuns(ranked: (Rank & { item: Listed })[]): Listed[][][] {
  const runs: Listed[][][] = [];
  const latest = new Map<unknown, { rank: Rank; run: Listed[][] }>();
  for (const rank of ranked) {
    const last = latest.get(rank.series);
    const isSameStage = last !== undefined && last.rank.stage === rank.stage;
    const goesOn = last && (isSameStage || rank.number.localeCompare(last.rank.number, 'en', { numeric: true }) > 0);
    const run = goesOn ? last.run : [];
    if (!goesOn) runs.push(run);
    if (isSameStage) run.at(-1)?.push(rank.item);
    else run.push([rank.item]);
    latest.set(rank.series, { rank, run });
  }
  return runs;
}

function rankByHeading(group: Group, heading: RegExp): Rank | undefined {
  const stage = pathOf(group).find(({ name }) => heading.test(name));
  const number = heading
    .exec(stage?.name ?? '')
    ?.slice(1)
    .find(Boolean);
  return number === undefined ? undefined : { series: heading, stage, number };
}

function rankAsStep(entry: Entry): Rank | undefined {
  const number = entry.label ?? entry.ordinal ?? '';
  const isStep = /^\d+$/.test(number) && ABOUT_ORDER.test(entry.group.name);
  return isStep ? { series: entry.group, stage: entry, number } : undefined;
}

/** "Importer, part 2" follows "Importer, part 1". */
function rankAsInstalment(entry: Entry, title: string): Rank | undefined {
  const [, series, number] = INSTALMENT.exec(title) ?? [];
  return number === undefined ? undefined : { series, stage: entry, number };
}
