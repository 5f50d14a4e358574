import { formatDuration } from '../../core/duration.js';
import type { CheckResult, Result } from '../../core/result.js';
import { clip, oneLine, plural } from '../../core/text.js';
import { type Markup, markup } from '../markup.js';
import { describeCheck, describeState, describeWhatIsLeft, listFigures, listSome } from '../phrases.js';

const TEXT_LIMIT = 20_000;
const LIST_LIMIT = 50;
const TITLE_LIMIT = 140;

type Fact = [label: string, value: Markup | string | null | false];

export function renderVerdict(result: Result): Markup {
  const { verdict, trigger, nextStep } = result;
  const facts: Fact[] = [
    ['Trigger', trigger && markup`<pre>${clip(trigger, TEXT_LIMIT)}</pre>`],
    ['State', (verdict === 'ESCALATE' || verdict === 'TIMEOUT') && describeState(result)],
    ['Left', verdict === 'TIMEOUT' && describeWhatIsLeft(result)],
    ...listSome(result.questions, LIST_LIMIT, String).map((text): Fact => ['Question', clip(text, TEXT_LIMIT)]),
    ['Next step', nextStep && markup`<code class="command">${nextStep}</code>`],
  ];
  return markup`<header>
<div class="headline"><b id="verdict">${verdict}</b><div>
<h1>${oneLine(result.task, TITLE_LIMIT) || 'Interactive session'}</h1>
<p>${result.summary} <code>${result.reason}</code></p>
</div></div>
${listSome(result.warnings, LIST_LIMIT, String).map((text) => markup`<p class="warning"><b>Warning</b> ${clip(text, TEXT_LIMIT)}</p>`)}
${renderFacts('facts', facts)}
</header>
${renderFacts('figures', listFigures(result))}`;
}

export function renderChecks({ checks, fixRounds }: Result): Markup {
  if (checks.length === 0) return markup``;
  const rounds = fixRounds > 0 && markup` <small>after ${plural(fixRounds, 'fix round')}</small>`;
  return markup`<section id="checks"><h2>Checks${rounds}</h2>${checks.map(renderCheck)}</section>`;
}

function renderCheck(check: CheckResult): Markup {
  const passed = check.status === 'passed';
  return markup`<details${!passed && markup` open`}>
<summary><code>${check.command}</code> <b class="tag ${passed ? 'good' : 'bad'}">${describeCheck(check)}</b>
<span class="aside">${formatDuration(check.durationMs)}</span></summary>
${check.suggestedFix && markup`<p><b>Suggested fix:</b> ${clip(check.suggestedFix, TEXT_LIMIT)}</p>`}
<pre>${check.outputTail.slice(-TEXT_LIMIT) || '(no output)'}</pre></details>`;
}

export function renderDetails(result: Result): Markup {
  const { agentReport, task, usage, worktree } = result;
  const facts: Fact[] = [
    ['Task', task && markup`<pre>${clip(task, TEXT_LIMIT)}</pre>`],
    ['Run', result.runId],
    ['Resumed from', result.resumedFrom],
    ['Started', `${result.startedAt.slice(0, 19).replace('T', ' ')} UTC`],
    ['Branch', worktree && `${worktree.branch}, from ${worktree.baseCommit.slice(0, 12)}`],
    ['Plan', result.planned ? 'written first' : 'none'],
    ['Models', usage.models.join(', ')],
    [
      'Tokens',
      `${usage.inputTokens} in, ${usage.outputTokens} out, ${usage.cacheReadTokens} read from the cache, ${usage.cacheWriteTokens} written to it`,
    ],
  ];
  const report =
    agentReport &&
    markup`<section><h2>The agent's report <small>its own words, not evidence</small></h2><pre>${clip(agentReport, TEXT_LIMIT)}</pre></section>`;
  return markup`${report}<section><h2>Details</h2>${renderFacts('facts', facts)}</section>`;
}

function renderFacts(style: 'facts' | 'figures', facts: Fact[]): Markup {
  const rows = facts.flatMap(([label, value]) => (value ? markup`<div><dt>${label}</dt><dd>${value}</dd></div>` : []));
  return rows.length > 0 ? markup`<dl class="${style}">${rows}</dl>` : markup``;
}
