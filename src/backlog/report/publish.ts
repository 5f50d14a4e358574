// Leaves a backlog's reports where CI finds them.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { BacklogResult } from '../../core/backlog.js';
import type { Environment } from '../../core/layout.js';
import { annotate, appendToStep, formatOutputs } from '../../report/github.js';
import { listSome } from '../../report/phrases.js';
import { writeAtomically } from '../../system/atomic.js';
import { exitCodeOf } from '../result.js';
import { renderBacklogJunit } from './junit.js';
import { renderBacklogMarkdown } from './markdown.js';
import { headlineOf } from './phrases.js';

const VERDICTS: Record<number, string> = { 0: 'PASS', 1: 'FAIL' };

interface ReportsFolder {
  dir: string;
  /** It is the backlog's own, which has the list as written, so no later step is given it to upload. */
  isPrivate: boolean;
}

export function writeBacklogReports(result: BacklogResult, dir: string): void {
  mkdirSync(dir, { recursive: true });
  writeAtomically(join(dir, 'backlog.md'), renderBacklogMarkdown(result));
  writeAtomically(join(dir, 'backlog-junit.xml'), renderBacklogJunit(result));
  writeAtomically(join(dir, 'backlog.json'), `${JSON.stringify(result, null, 2)}\n`);
}

/** Under GitHub Actions, writes the step's outputs and summary. Gives the annotations, for the log. */
export function publishBacklogToGithub(
  result: BacklogResult,
  { dir, isPrivate }: ReportsFolder,
  env: Environment,
): string[] {
  if (env.GITHUB_ACTIONS !== 'true') return [];
  const verdict = VERDICTS[exitCodeOf(result)] ?? 'ESCALATE';
  const outputs = {
    verdict,
    reason: result.state,
    branch: result.branch,
    result: join(dir, 'backlog.json'),
    ...(!isPrivate && { artifacts: dir }),
  };
  const troubles = [
    ...appendToStep(env.GITHUB_OUTPUT, 'outputs', () => formatOutputs(outputs)),
    ...appendToStep(env.GITHUB_STEP_SUMMARY, 'summary', () => `\n${renderBacklogMarkdown(result)}`),
  ];
  const givenUp = result.tasks.filter(({ state }) => state === 'failed' || state === 'escalated');
  return [
    annotate(verdict === 'PASS' ? 'notice' : 'error', 'backlog', `${headlineOf(result)}\n${result.holdUp ?? ''}`),
    ...listSome(givenUp, 8, ({ id, title, summary }) => `${id} ${title}\n${summary}`).map((text) =>
      annotate('error', 'task', text),
    ),
    ...troubles.map((text) => annotate('warning', 'warning', text)),
  ];
}
