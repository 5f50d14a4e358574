import { splitTrailers } from '../core/own-commits.js';
import type { Result } from '../core/result.js';
import { clip, oneLine, printable } from '../core/text.js';
import { type Agents, isDefaultAlone } from '../core/who-worked.js';
import { withoutMentions } from '../report/no-mentions.js';
import type { GitOptions } from '../workspace/git.js';
import { RUN_TRAILER, readMarkedMessages, readTrailers, UNDO_TRAILER } from './trailers.js';

const OWN_TRAILER = /^\s*Chaperone-[\w-]*\s*:/i;
const TITLE_WIDTH = 72;
const SUBJECT_LIMIT = 200;
const BODY_LIMIT = 8000;
/** Commitlint's usual rules refuse a longer line in the footer. */
const TRAILER_WIDTH = 100;

interface Wording {
  /** As the agent wrote it. */
  message?: string;
  /** The subject, if the agent wrote none. */
  title?: string;
  trailers?: Record<string, string>;
}

/** The agent's message, with Chaperone's trailers joined to its own. */
export function commitMessage(result: Result, { message = '', title = result.task, trailers }: Wording): string {
  const { verdict, reason, runId, evidence } = result;
  const [first = '', ...rest] = printable(message).trim().split('\n');
  const subject = subjectOf(first, SUBJECT_LIMIT) || subjectOf(title) || `Work of run ${runId}`;
  const lines = rest.filter((line) => !OWN_TRAILER.test(line)).map((line) => line.trimEnd());
  const body = withoutMentions(clip(lines.join('\n').replace(/^\n+/, ''), BODY_LIMIT), 'commit');
  const own = splitTrailers(paragraphs([subject, body]).trimEnd());
  const added = Object.entries({
    [RUN_TRAILER]: runId,
    ...trailers,
    ...trailersOf(result.agents, verdict === 'PASS'),
    ...(evidence.level !== 'unknown' && { 'Chaperone-Evidence': evidence.level }),
    ...(verdict !== 'PASS' && { 'Chaperone-Verdict': `${verdict} (${reason}), merged by force` }),
  }).map(([key, value]) => clip(withoutMentions(oneLine(`${key}: ${value}`), 'commit'), TRAILER_WIDTH));
  return paragraphs([own.text, [...own.trailers, ...added].join('\n')]);
}

/** Work that was merged by force may have been rejected, or changed since its review. */
function trailersOf(agents: Agents, hasPassed: boolean): Record<string, string> {
  if (isDefaultAlone(agents)) return {};
  const { last, worked, reviewed } = agents;
  return {
    'Chaperone-Agent': worked.join(', ') || last,
    ...(hasPassed && reviewed && { 'Chaperone-Reviewer': reviewed }),
  };
}

export function undoMessage({ task, runId }: Result, commit: string): string {
  return paragraphs([`Undo "${subjectOf(task)}"`, `This reverts commit ${commit}.`, `${UNDO_TRAILER}: ${runId}`]);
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

/** What has been merged into `ref`, and undone there. A commit that only quotes another's message is not that run's. */
export async function readLandings(repository: GitOptions, ref: string): Promise<Landings> {
  const messages = await readMarkedMessages(repository, ['--topo-order', '--reverse', '--end-of-options', ref]);
  const merged = new Map<string, string>();
  const undone = new Set<string>();
  for (const { commit, text } of messages) {
    for (const { key, value: runId } of readTrailers(text).filter(({ isIndented }) => !isIndented)) {
      if (key === RUN_TRAILER) merged.set(runId, commit);
      else if (key === UNDO_TRAILER && merged.delete(runId)) undone.add(runId);
    }
  }
  return { merged, undone };
}

/** A line that starts like a trailer is put in quotes, or it could pass for one. */
function subjectOf(text: string, width = TITLE_WIDTH): string {
  const first = oneLine(text.trim().split('\n', 1)[0]?.replace(/^#+ /, '') ?? '', 2 * width);
  const line = clip(withoutMentions(first, 'commit'), width);
  return /^Chaperone-/i.test(line) ? `"${line}"` : line;
}

function paragraphs(parts: string[]): string {
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
