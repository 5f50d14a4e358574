// Names for an agent what its work did not fit with.
import { oneLine } from '../core/text.js';
import { findMerged } from '../landing/message.js';
import { listSome } from '../report/phrases.js';
import { type GitOptions, gitText } from '../workspace/git.js';
import type { BacklogState, TaskState } from './schedule/state.js';

const MOST_NAMED = 10;

interface Clash {
  work: string;
  tip: string;
  /** Empty where a check failed, which any change may have caused. */
  conflicts: string[];
}

/** What has come onto the branch since the work began, and what has left it, newest first. */
export async function listOthers(
  repository: GitOptions,
  state: BacklogState,
  { work, tip, conflicts }: Clash,
): Promise<string[]> {
  // A rebuild gives the same change a new commit, and `--cherry-pick` leaves such pairs out.
  const listing = [
    '--literal-pathspecs',
    'rev-list',
    '--cherry-pick',
    '--no-merges',
    '--no-commit-header',
    '--format=%m %H %s',
  ];
  const range = `${work}^...${tip}`;
  const commits = (await gitText([...listing, range, '--', ...conflicts], repository)).matchAll(
    /^([<>]) (\w+) (.*)$/gm,
  );
  const runOf = new Map([...(await findMerged(repository, range))].map(([runId, commit]) => [commit, runId]));
  const taskOfRun = new Map(state.tasks.flat().flatMap((entry) => entry.runs.map(({ runId }) => [runId, entry])));
  const lines = [...commits].flatMap(([, side, commit = '', subject = '']) => {
    const entry = taskOfRun.get(runOf.get(commit) ?? '');
    if (entry) return describeTask(entry, side === '>');
    return side === '>' ? `Commit ${commit.slice(0, 8)} has landed: ${oneLine(subject, 200)}` : [];
  });
  return listSome([...new Set(lines)], MOST_NAMED, String);
}

function describeTask({ task, phase, merged }: TaskState, hasCome: boolean): string | [] {
  if (hasCome) return `Task ${task.id} has landed: ${task.title}`;
  if (merged || phase === 'done') return [];
  return `Task ${task.id} ${phase === 'dropped' ? 'was rejected by the user' : 'has left the branch'}, so do not bring its change back: ${task.title}`;
}
