import { type Markup, markup } from '../../report/markup.js';
import { readScreen } from '../../runs/steer.js';
import type { ListedRun } from '../survey.js';
import type { View } from './document.js';
import { renderButton, renderHeldCall, renderMergeButton, renderMessageForm } from './forms.js';
import type { Links } from './links.js';
import { describeEffort, renderProgress, renderState, titleOf } from './rows.js';
import { renderScreen } from './screen.js';

/** A live run with its terminal, or an ended one with its report. */
export async function viewRun(run: ListedRun, links: Links): Promise<View> {
  const { status } = run.overview;
  return {
    title: `${status.pending.length > 0 ? '(1) ' : ''}${titleOf(status)} — Chaperone`,
    content: status.state === 'ended' ? renderEnded(run, links) : await renderLive(run, links),
  };
}

async function renderLive(run: ListedRun, links: Links): Promise<Markup> {
  const { folder } = run;
  const { status } = run.overview;
  const screen = await readScreen(folder);
  const held = status.pending.map((call) => markup`<div class="held">${renderHeldCall(folder, call)}</div>`);
  return markup`<header id="heading" class="card">
<div class="item">${renderState(status)}<div><h1>${titleOf(status)}</h1>
<p class="meta">${renderKin(run, links)}<span>${describeEffort(status)}</span>${renderProgress(run)}</p></div></div>
<div class="toolbar">${renderMessageForm('send', folder.id, 'Send', 'A message for the agent')}
${status.state === 'paused' && renderButton('resume', folder.id, 'Go on')}
${renderButton('stop', folder.id, 'Stop', 'Stop this run?')}</div></header>
${held.length > 0 && markup`<section id="needs" class="card"><h2>Needs you</h2>${held}</section>`}
<section id="terminal" class="card"><h2>Live <small>in your own terminal: <code>chaperone attach ${folder.id}</code></small></h2>
<p class="note when-narrow">This view is wider than this page. Scroll it sideways.</p>
${screen ? await renderScreen(screen) : markup`<p class="note">There is nothing to show just now.</p>`}</section>`;
}

function renderEnded(run: ListedRun, links: Links): Markup {
  const { folder, standing, resumedBy, backlogId } = run;
  const canFollowUp = backlogId === undefined && resumedBy === undefined && !run.overview.writesList;
  return markup`<header id="after" class="toolbar">
<p class="meta">${renderState(run.overview.status)}${renderKin(run, links)}${standing === 'merged' && markup`<b>merged</b>`}</p>
${canFollowUp && renderMessageForm('follow-up', folder.id, 'Follow up', 'What more the agent should do')}
${standing === 'ready' && renderMergeButton(folder.id)}</header>
<iframe id="report" title="The report" src="${links.report(folder.id)}" sandbox="allow-scripts" allow="clipboard-write *" referrerpolicy="no-referrer"></iframe>`;
}

function renderKin({ folder, overview: { resumedFrom }, resumedBy, backlogId }: ListedRun, links: Links): Markup {
  return markup`<code>${folder.id}</code>
${backlogId && markup`<a href="${links.backlog(backlogId)}">its backlog</a>`}
${resumedFrom && markup`<a href="${links.run(resumedFrom)}">the run before</a>`}
${resumedBy && markup`<a href="${links.run(resumedBy)}">the run after</a>`}`;
}
