import type { BacklogResult, BacklogTask } from '../../core/backlog.js';
import { lastLines } from '../../core/text.js';
import { markItem } from '../../report/markdown.js';
import { block, code, prose, proseWithin } from '../../report/markdown-text.js';
import { listSomeMarks } from '../../report/marks.js';
import { listSome } from '../../report/phrases.js';
import { groupsOf, headlineOf, listActions, listFigures, listNextSteps, listWords, outcomeOf } from './phrases.js';

// These keep the page under the 1 MiB that GitHub takes as a step summary.
const TASK_LIMIT = 100;
const DETAILED_LIMIT = 20;
const WORDS_LIMIT = { detailed: 8000, brief: 600 };
const MARK_LIMIT = { detailed: 5, brief: 1 };

/** GitHub-flavoured Markdown, in which untrusted text can make no link, image or markup. */
export function renderBacklogMarkdown(result: BacklogResult): string {
  const parts = [
    `## Backlog ${code(result.list)}: ${headlineOf(result)}`,
    result.holdUp && prose(result.holdUp),
    block(result.fault?.output ?? ''),
    ...result.warnings.map((warning) => `> ⚠️ ${prose(warning)}`),
    [
      ...listFigures(result).map(([label, value]) => `- **${label}:** ${prose(value)}`),
      `- **Backlog:** ${code(result.backlogId)}`,
      ...listNextSteps(result).map(([label, command]) => `- **${label}:** ${code(command)}`),
    ].join('\n'),
    ...groupsOf(result).flatMap(({ title, tasks }) => {
      const detailed = new Set(tasks.slice(0, DETAILED_LIMIT));
      return [
        `### ${title}`,
        listSome(tasks, TASK_LIMIT, (task) => describe(task, result.backlogId, detailed.has(task)))
          .map((item) => `- ${item}`)
          .join('\n'),
      ];
    }),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

function describe(task: BacklogTask, backlogId: string, isDetailed: boolean): string {
  const more = [
    ...listActions(task, backlogId).map(([label, command]) => `- ${label}: ${code(command)}`),
    block(lastLines(task.detail, 20)),
  ];
  const words = listWords(task).slice(0, isDetailed ? 10 : 2);
  const room = (isDetailed ? WORDS_LIMIT.detailed : WORDS_LIMIT.brief) / words.length;
  const said = words.map(([label, text]) => `- ${label}: ${proseWithin(text, room)}`);
  const lines = [
    `${code(task.id)} ${prose(task.title)} — ${prose(outcomeOf(task))}`,
    ...listSomeMarks(task, isDetailed ? MARK_LIMIT.detailed : MARK_LIMIT.brief, markItem).map((item) => `- ${item}`),
    ...said,
    ...(isDetailed ? more : []),
  ];
  return lines.filter(Boolean).join('\n').replaceAll('\n', '\n  ');
}
