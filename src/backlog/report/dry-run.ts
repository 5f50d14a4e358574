// What a person reads before a backlog starts.
import { joinRanges } from '../../core/lines.js';
import { inert, inertLine } from '../../report/inert.js';
import { listSome } from '../../report/phrases.js';
import { padToWidth, widthOf } from '../../report/width.js';
import type { Place } from '../lists/item.js';
import type { Preview, PreviewedTask } from '../night/preview.js';

const MOST_NAMED = 8;
const MOST_RANGES = 50;

export function renderList(preview: Preview): string {
  const { format, tasks, skipped, warnings, continues, branch } = preview;
  const open = tasks.filter(({ state }) => state === 'waiting');
  const done = tasks.filter(({ state }) => state === 'done');
  const explained = tasks.filter(({ reason }) => reason !== null);
  const finished = new Set(done.map(({ id }) => id));
  const width = Math.max(0, ...[...open, ...explained].map(({ id }) => widthOf(id)));
  const row = ({ id, title }: PreviewedTask, remark: string | null): string =>
    `${padToWidth(inertLine(id), width)}  ${inertLine(title, 100)}${remark ? `  (${inertLine(remark, 500)})` : ''}`;
  const explain = (members: PreviewedTask[]): string[] => members.map((task) => row(task, task.reason));
  const describeNeeds = ({ needs }: PreviewedTask): string | null => {
    const unmet = needs.filter((id) => !finished.has(id));
    return unmet.length > 0 ? `needs ${nameSome(unmet)}` : null;
  };
  const counts = [
    `To do: ${open.length}`,
    ...(done.length > 0 ? [`done already: ${done.length}`] : []),
    ...(skipped.length > 0 ? [`skipped: ${skipped.length}`] : []),
  ];
  return [
    `Format: ${inertLine(format)}. ${counts.join(', ')}.${open.length > 1 ? ' They start in this order:' : ''}`,
    ...open.map((task) => `  ${row(task, describeNeeds(task))}`),
    ...group('Why they wait:', explainWaits(open, finished)),
    ...group('Cannot start:', explain(explained.filter(({ state }) => state !== 'done'))),
    ...group(
      'Skipped:',
      skipped.map(({ title, reason, ...place }) => describeSkipped(place, title, reason)),
    ),
    ...group('Done:', [...explain(done.filter(({ reason }) => reason !== null)), ...listTicked(done)]),
    ...describeNotes(preview),
    ...(continues === null
      ? []
      : [
          `It continues backlog ${continues}${branch === null ? '' : `, on ${inertLine(branch)}`}. --again starts afresh.`,
        ]),
    ...warnings.map((warning) => `Warning: ${inertLine(warning, 500)}`),
  ].join('\n');
}

/** For `--show`. */
export function renderPrompt({ prompt }: Preview): string {
  return inert(prompt ?? '');
}

function group(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [title, ...lines.map((line) => `  ${line}`)];
}

function nameSome(ids: string[]): string {
  return listSome(ids, MOST_NAMED, (id) => inertLine(id)).join(', ');
}

/** A chain has one reason for all its tasks, which is said once. */
function explainWaits(open: PreviewedTask[], finished: Set<string>): string[] {
  const byReason = new Map<string, Map<string, Set<string>>>();
  for (const { id, waits } of open) {
    for (const wait of waits.filter((each) => !finished.has(each.id))) {
      const tasks = byReason.get(wait.why) ?? new Map<string, Set<string>>();
      byReason.set(wait.why, tasks.set(id, (tasks.get(id) ?? new Set<string>()).add(wait.id)));
    }
  }
  return [...byReason].map(([why, tasks]) => {
    const [needed = []] = tasks.values();
    const what = tasks.size === 1 ? ` for ${nameSome([...needed])}` : '';
    return `${nameSome([...tasks.keys()])}${what}: ${inertLine(why, 500)}`;
  });
}

function describeSkipped(place: Place, title: string, reason: string): string {
  return `${inertLine(place.file)}:${rangeOf(place)}  ${title ? `${inertLine(title, 100)}  ` : ''}(${inertLine(reason, 500)})`;
}

function listTicked(done: PreviewedTask[]): string[] {
  const places = done.flatMap(({ reason, place }) => (reason === null && place) || []);
  if (places.length === 0) return [];
  const files = new Set(places.map(({ file }) => file));
  const where = files.size === 1 ? `on ${describeLines(places)}` : `in ${nameSome([...files])}`;
  return [`The list marks ${places.length} as done, ${where}.`];
}

function describeNotes({ notes }: Preview): string[] {
  const [told = [], untold = []] = [true, false].map((wanted) => notes.filter(({ isTold }) => isTold === wanted));
  return [
    ...(told.length > 0 ? [`The agents get the headings and notes on ${describeLines(told)}.`] : []),
    ...(untold.length > 0
      ? [`No agent gets the headings and notes on ${describeLines(untold)}, whose tasks are done or skipped.`]
      : []),
  ];
}

/** As in "lines 1-4, 9". */
function describeLines(places: Place[]): string {
  const inOrder = places.toSorted((one, other) => one.line - other.line);
  const joined = joinRanges(inOrder.map(({ file, line, lastLine = line }) => ({ file, from: line, to: lastLine })));
  const ranges = listSome(joined, MOST_RANGES, ({ from, to }) => rangeOf({ line: from, lastLine: to })).join(', ');
  return `${/^\d+$/.test(ranges) ? 'line' : 'lines'} ${ranges}`;
}

function rangeOf({ line, lastLine = line }: Omit<Place, 'file'>): string {
  return lastLine > line ? `${line}-${lastLine}` : String(line);
}
