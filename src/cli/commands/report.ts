import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { resultOf } from '../../core/fold-result.js';
import type { Result } from '../../core/result.js';
import { statusOf } from '../../core/status.js';
import { EXIT_CODES } from '../../core/verdict.js';
import type { RunFolder } from '../../journal/folders.js';
import { renderJunit } from '../../report/junit.js';
import { renderMarkdown } from '../../report/markdown.js';
import { renderStatus } from '../../report/status.js';
import { renderText } from '../../report/text.js';
import { lookAt, markCollected } from '../../runs/follow.js';
import { namedRun, RUN_ARGUMENT } from '../named-run.js';
import { formatOption, printJson, printLine, useColor } from '../shared.js';

const FORMATS = {
  text: (result: Result): string => renderText(result, { color: useColor(process.stdout) }),
  markdown: renderMarkdown,
  junit: renderJunit,
  html: (_result: Result, folder: RunFolder): string => readFileSync(folder.page, 'utf8'),
} satisfies Record<string, (result: Result, folder: RunFolder) => string>;

export function define(command: Command): void {
  command
    .argument(...RUN_ARGUMENT)
    .addOption(formatOption(Object.keys(FORMATS)))
    .option('--json', 'print result.json')
    .action(async (name: string | undefined, options: { format: keyof typeof FORMATS; json?: boolean }) => {
      const folder = namedRun(command, name);
      const view = await lookAt(folder, process.env);
      const result = resultOf(view);
      const status = statusOf(view, Date.now());
      if (options.json) printJson(result ?? status);
      else printLine((result ? FORMATS[options.format](result, folder) : renderStatus(status)).trimEnd());
      if (!result) process.exitCode = EXIT_CODES.unfinished;
      markCollected(folder, view);
    });
}
