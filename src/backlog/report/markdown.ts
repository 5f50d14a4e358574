import type { BacklogResult, BacklogTask } from '../../core/backlog.js';
import { lastLines } from '../../core/text.js';
import { block, code, prose } from '../../report/markdown-text.js';
import { listSome } from '../../report/phrases.js';
import { groupsOf, headlineOf, listActions, listFigures, outcomeOf } from './phrases.js';

// These keep the page under the 1 MiB that GitHub takes as a step summary.
const TASK_LIMIT = 100;
const DETAILED_LIMIT = 20;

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
      ...(result.nextStep === null ? [] : [`- **Next:** ${code(result.nextStep)}`]),
    ].join('\n'),
    ...groupsOf(result).flatMap(({ title, tasks }) => {
      const detailed = new Set(tasks.slice(0, DETAILED_LIMIT));
      return [
        `### ${title}`,
        listSome(tasks, TASK_LIMIT, (task) => describe(task, detailed.has(task)))
          .map((item) => `- ${item}`)
          .join('\n'),
      ];
    }),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

function describe(task: BacklogTask, isDetailed: boolean): string {
  const more = [
    ...listActions(task).map(([label, command]) => `- ${label}: ${code(command)}`),
    block(lastLines(task.detail, 20)),
  ];
  const lines = [`${code(task.id)} ${prose(task.title)} — ${prose(outcomeOf(task))}`, ...(isDetailed ? more : [])];
  return lines.filter(Boolean).join('\n').replaceAll('\n', '\n  ');
}
