import type { Result } from '../core/result.js';
import { clip, oneLine, printable } from '../core/text.js';
import { describeEvidence } from '../report/evidence.js';
import { describeCheck } from '../report/phrases.js';
import { type GitOptions, gitText } from '../workspace/git.js';

const MERGED = 'Chaperone-Run';
const UNDONE = 'Chaperone-Undo';
const SUBJECT_WIDTH = 72;
const TASK_LIMIT = 4000;

/** The task, the follow-ups and the evidence. The last paragraph is the trailer that names the run. */
export function commitMessage(result: Result, followUps: string[], title = result.task): string {
  const { task, verdict, reason, checks, runId, evidence } = result;
  const subject = subjectOf(title) || `Work of run ${runId}`;
  return paragraphs([
    subject,
    task.trim() !== subject && task.trim() !== '' && `Task:\n${quote(task)}`,
    ...followUps.map((text) => `Follow-up:\n${quote(text)}`),
    [
      verdict === 'PASS' ? `Verdict: PASS (${reason})` : `Verdict: ${verdict} (${reason}), merged by force`,
      `Evidence: ${oneLine(describeEvidence(evidence), 400)}`,
      ...checks.map((check) => `Check: ${oneLine(check.command)}: ${describeCheck(check)}`),
    ].join('\n'),
    `${MERGED}: ${runId}`,
  ]);
}

export function undoMessage({ task, runId }: Result, commit: string): string {
  return paragraphs([`Undo "${subjectOf(task)}"`, `This reverts commit ${commit}.`, `${UNDONE}: ${runId}`]);
}

export interface Landings {
  /** The commit of each run that is merged and not undone, by the run's id. */
  merged: Map<string, string>;
  /** The runs that have ever been undone. */
  undone: Set<string>;
}

export async function findMerged(repository: GitOptions, ref: string): Promise<Landings['merged']> {
  return (await readLandings(repository, ref)).merged;
}

/**
 * What has been merged into `ref`, and undone there. Git is the only record of that. A trailer counts on any line of its
 * own, so that it is still found in a commit that squashed several.
 */
export async function readLandings(repository: GitOptions, ref: string): Promise<Landings> {
  const search = ['--extended-regexp', `--grep=^(${MERGED}|${UNDONE}): `];
  const args = ['rev-list', '--topo-order', '--reverse', ...search, '--format=%x00%H%n%B', '--end-of-options', ref];
  const merged = new Map<string, string>();
  const undone = new Set<string>();
  for (const entry of (await gitText([...args, '--'], repository)).split('\0').slice(1)) {
    const commit = entry.slice(0, entry.indexOf('\n'));
    for (const [, key, runId = ''] of entry.matchAll(new RegExp(`^(${MERGED}|${UNDONE}): (\\S+)$`, 'gm'))) {
      if (key === MERGED) merged.set(runId, commit);
      else if (merged.delete(runId)) undone.add(runId);
    }
  }
  return { merged, undone };
}

/** A task that starts like a trailer is put in quotes, or it could pass for one. */
function subjectOf(text: string): string {
  const line = oneLine(text.trim().split('\n', 1)[0]?.replace(/^#+ /, '') ?? '', SUBJECT_WIDTH);
  return line.startsWith('Chaperone-') ? `"${line}"` : line;
}

/** Indented, so that no line of it is taken for a trailer. */
function quote(text: string): string {
  return clip(printable(text).trim(), TASK_LIMIT).replace(/^(?=.)/gm, '    ');
}

function paragraphs(parts: (string | false)[]): string {
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
