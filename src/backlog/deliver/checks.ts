// The checks of a tree that holds a backlog's tasks: the backlog's own, and those of each task that has others.
import { checkOnEach } from '../../checker/check-commit.js';
import type { CheckHost, CheckTerms } from '../../checker/terms.js';
import type { Environment } from '../../core/layout.js';
import type { CheckResult } from '../../core/result.js';
import { readQuoted } from '../../secrets/quoted.js';
import type { GitOptions } from '../../workspace/git.js';
import { type CheckedJob, prepareCheckTerms } from '../check-terms.js';
import { withFixed } from '../merge-terms.js';
import { taskOf } from '../schedule/state.js';
import type { BacklogFolder } from '../store.js';
import { flagsOf, readBacklogTerms, sourceOf } from '../terms.js';
import type { SettledBranch } from './settled.js';

interface Checked {
  folder: BacklogFolder;
  branch: SettledBranch;
  repository: GitOptions;
}

/** Gives what failed. Each different set of checks runs once. */
export async function checkWithTasks(checked: Checked, commit: string, host: CheckHost): Promise<CheckResult[]> {
  const quoted = readQuoted(checked.folder.quoted);
  const terms = await listTerms(checked, host.env);
  return checkOnEach({ repository: checked.repository, commit }, terms, { ...host, quoted });
}

/** They come from the backlog and the project's files, since a run may be pruned by now, or may come from a worker. */
async function listTerms({ folder, branch, repository }: Checked, env: Environment): Promise<CheckTerms[]> {
  const { state, commits } = branch;
  const source = sourceOf(state);
  const { started } = state;
  const entries = commits.flatMap(({ task }) => (task ? taskOf(state, task.id) : []));
  const tasks = entries.map(({ task }) => task);
  const coordinator = { repository, started, terms: readBacklogTerms(source, tasks, env), state: folder.state };
  const checkTermsFor = await prepareCheckTerms(coordinator, env);
  // Of the tasks that share their settings, the last to land knows best which tests failed before the work.
  const jobs = new Map<string, CheckedJob>();
  for (const entry of [undefined, ...entries]) {
    const flags = flagsOf(source, entry?.task);
    jobs.set(JSON.stringify(flags), { runId: entry?.merged?.runId ?? '', flags, checks: [flags.verify || []].flat() });
  }
  return [...jobs.values()].map(checkTermsFor).map((terms) => ({
    ...terms,
    before: terms.before && withFixed(terms.before, state.fixed),
  }));
}
