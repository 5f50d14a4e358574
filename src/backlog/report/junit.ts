import type { BacklogResult, BacklogTask } from '../../core/backlog.js';
import { oneLine } from '../../core/text.js';
import { seconds, withoutAttachments } from '../../report/junit.js';
import { labelMark, listSomeMarks } from '../../report/marks.js';
import { type Markup, markup } from '../../report/markup.js';
import { listActions, listWords, outcomeOf } from './phrases.js';
import { byNeedOfReader, needsReader } from './reading-order.js';

/** One test case for each task. One that was not reached is an error, so that only a whole backlog is green. */
export function renderBacklogJunit(result: BacklogResult): string {
  const { counts, tasks } = result;
  const ordered = [...tasks.filter(needsReader).sort(byNeedOfReader), ...tasks.filter((task) => !needsReader(task))];
  const errors = counts.escalated + counts.unchanged + counts.waiting + counts.running;
  const totals = markup`tests="${tasks.length}" failures="${counts.failed}" errors="${errors}" time="${seconds(result)}"`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="chaperone" ${totals}>
  <testsuite name="chaperone backlog" ${totals} skipped="${counts.done + counts.blocked + counts.dropped}" timestamp="${result.startedAt.slice(0, 19)}">
    <properties>
      <property name="backlogId" value="${result.backlogId}"/>
      <property name="branch" value="${result.branch}"/>
    </properties>${ordered.map((task) => taskCase(task, result.backlogId))}
  </testsuite>
</testsuites>
`.source;
}

function taskCase(task: BacklogTask, backlogId: string): Markup {
  return markup`
    <testcase classname="chaperone.backlog" name="${task.id}: ${task.title}" time="${seconds(task)}">${bodyOf(task, backlogId)}</testcase>`;
}

function bodyOf(task: BacklogTask, backlogId: string): Markup {
  const { state, summary, detail } = task;
  const lines = [
    outcomeOf(task),
    ...listSomeMarks(task, 20, (mark) => oneLine(labelMark(mark), 500)),
    detail,
    ...[...listWords(task), ...listActions(task, backlogId)].map((pair) => pair.join(': ')),
  ];
  const text = withoutAttachments(lines.filter(Boolean).join('\n'));
  if (state === 'merged') return markup`<system-out>${text}</system-out>`;
  if (state === 'done' || state === 'blocked' || state === 'dropped')
    return markup`<skipped message="${oneLine(summary, 500)}"/>`;
  const tag = state === 'failed' ? 'failure' : 'error';
  return markup`<${tag} type="${state}" message="${oneLine(summary, 500)}">${text}</${tag}>`;
}
