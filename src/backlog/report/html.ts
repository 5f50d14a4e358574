import { basename } from 'node:path';
import { type BacklogResult, type BacklogTask, type BacklogTaskState, TASK_STATES } from '../../core/backlog.js';
import { formatDuration } from '../../core/duration.js';
import { clip, plural } from '../../core/text.js';
import { renderMarkList } from '../../report/html/marks.js';
import { readBundle, renderPage } from '../../report/html/page.js';
import { LEVEL_TONES, renderFacts, renderTag, TEXT_LIMIT, type Tone } from '../../report/html/parts.js';
import { type Markup, markup } from '../../report/markup.js';
import { formatCost } from '../../report/phrases.js';
import {
  describeCounts,
  groupsOf,
  headlineOf,
  isTicked,
  listActions,
  listFigures,
  listWords,
  MARKS,
  outcomeOf,
} from './phrases.js';

/** What the board adds to the view. */
interface Liveness {
  link?: string;
  linkToRun?(id: string): string | undefined;
  taskLimit?: number | undefined;
  action?: Markup | undefined;
}

const TONES: Record<BacklogTaskState, Tone> = {
  merged: 'good',
  running: 'info',
  waiting: 'plain',
  failed: 'bad',
  escalated: 'alarm',
  blocked: 'warn',
  unchanged: 'warn',
  dropped: 'plain',
  done: 'plain',
};

/** The board's view of a backlog, as one file with no script. */
export function renderBacklogHtml(result: BacklogResult): string {
  const body = markup`<main>${renderBacklogCard(result)}</main>`;
  return renderPage({ title: headlineOf(result), style: readBundle('board.css'), body });
}

export function renderBacklogCard(result: BacklogResult, live: Liveness = {}): Markup {
  const { backlogId, list, state, holdUp, fault, nextStep, warnings, tasks } = result;
  const ordered = [...groupsOf(result).flatMap((group) => group.tasks), ...tasks.filter(isTicked)];
  const shown = ordered.slice(0, live.taskLimit);
  const states = new Map(tasks.map(({ id, state }) => [id, state]));
  const name = live.link ? markup`<a href="${live.link}">${basename(list)}</a>` : basename(list);
  const tone = state === 'running' ? 'info' : state === 'finished' ? 'plain' : 'warn';
  const warn = (text: string): Markup => markup`<p class="warning">${text}</p>`;
  return markup`<section id="backlog-${backlogId}" class="card backlog">
<div class="toolbar"><h2>${name} ${renderTag(tone, state.replaceAll('_', ' '))} <small>${describeCounts(result)}</small></h2>${live.action}</div>
${renderProgress(result)}
${holdUp && warn(holdUp)}${fault?.output && markup`<pre class="block">${clip(fault.output, TEXT_LIMIT)}</pre>`}
${warnings.map(warn)}
<ul class="items">${shown.map((task) => renderTask(task, backlogId, states, live))}</ul>
${shown.length < ordered.length && markup`<p class="note"><a href="${live.link}">Show all ${ordered.length} tasks</a></p>`}
${renderFacts('figures', [...listFigures(result), ['Next step', state !== 'running' && nextStep && markup`<code>${nextStep}</code>`]])}
</section>`;
}

/** A bar with a stretch for each state, as long as its share of the tasks. */
function renderProgress(result: BacklogResult): Markup {
  const order = TASK_STATES.toSorted((a, b) => Number(a === 'waiting') - Number(b === 'waiting'));
  let start = 0;
  const stretches = order
    .filter((state) => state !== 'done' && result.counts[state] > 0)
    .map((state) => {
      const width = result.counts[state];
      start += width;
      return markup`<rect class="${TONES[state]}" x="${start - width}" width="${width}" height="1"></rect>`;
    });
  return markup`<svg class="progress" role="img" aria-label="${describeCounts(result)}" viewBox="0 0 ${start} 1" preserveAspectRatio="none">${stretches}</svg>`;
}

function renderTask(
  task: BacklogTask,
  backlogId: string,
  states: Map<string, BacklogTaskState>,
  live: Liveness,
): Markup {
  const { id, title, state, runs, pending, detail, costUsd, durationMs, level } = task;
  const link = live.linkToRun?.(runs.at(-1) ?? '');
  const needs = task.needs.map((need) => {
    const itsState = states.get(need) ?? 'waiting';
    return markup` <a class="tag ${TONES[itsState]}" href="#task-${backlogId}-${need}" title="${itsState}">${MARKS[itsState]} ${need}</a>`;
  });
  // What a waiting task needs is shown already.
  const isMet = (need: string): boolean => ['merged', 'done', 'unchanged'].includes(states.get(need) ?? '');
  const outcome = (state !== 'waiting' || task.needs.every(isMet)) && outcomeOf(task);
  const effort = [
    runs.length > 1 && plural(runs.length, 'run'),
    durationMs > 0 && formatDuration(durationMs),
    formatCost(costUsd),
  ];
  const actions = listActions(task, backlogId).map(([label, command]): [string, Markup] => [
    label,
    markup`<code>${command}</code>`,
  ]);
  const words = listWords(task).map(([label, text]): [string, string] => [label, clip(text, TEXT_LIMIT)]);
  const marks = renderMarkList(task, { isLinked: false, limit: 20 });
  const more =
    (detail || words.length + actions.length > 0) &&
    markup`<details class="below"${(!live.link || task.question !== null) && markup` open`}><summary>Details</summary>
${detail && markup`<pre class="block">${clip(detail, TEXT_LIMIT)}</pre>`}${renderFacts('facts', [...words, ...actions])}</details>`;
  return markup`<li id="task-${backlogId}-${id}" class="item">${pending.length > 0 ? renderTag('warn', 'needs you') : renderTag(TONES[state], state)}
<div><code class="id">${id}</code> ${link ? markup`<a class="name" href="${link}">${title}</a>` : markup`<span class="name">${title}</span>`}
<p class="meta">${level && renderTag(LEVEL_TONES[level], level)}${needs.length > 0 && markup`<span>needs${needs}</span>`}${outcome && markup`<span>${outcome}</span>`}</p></div>
<span class="aside">${effort.filter(Boolean).join(' · ')}</span>${marks && markup`<div class="below">${marks}</div>`}${more}</li>`;
}
