// The checks of a tree that holds a backlog's tasks: the backlog's own, and those of each task that has others.
import { checkCommit } from '../../checker/check-commit.js';
import { type CheckHost, type CheckTerms, keyOfTerms } from '../../checker/terms.js';
import type { Environment } from '../../core/layout.js';
import type { CheckResult } from '../../core/result.js';
import { runFolder } from '../../journal/folders.js';
import { readView } from '../../journal/read.js';
import { checkTermsFrom } from '../../run/inputs/check-terms.js';
import { withFlags } from '../../run/inputs/resolved-terms.js';
import { type GitOptions, gitText } from '../../workspace/git.js';
import { findRegistries } from '../check-terms.js';
import { withFixed } from '../merge-terms.js';
import { taskOf } from '../schedule/state.js';
import type { BacklogFolder } from '../store.js';
import { isTemporalVariable } from '../temporal/fleet.js';
import { flagsOf, readBacklogTerms, sourceOf, termsFor } from '../terms.js';
import type { SettledBranch } from './settled.js';

interface Checked {
  folder: BacklogFolder;
  branch: SettledBranch;
  repository: GitOptions;
}

/** Gives what failed. Each different set of checks runs once. */
export async function checkWithTasks(checked: Checked, commit: string, host: CheckHost): Promise<CheckResult[]> {
  for (const terms of await listTerms(checked, host.env)) {
    const failures = await checkCommit({ repository: checked.repository, commit, terms }, host);
    if (failures.length > 0) return failures;
  }
  return [];
}

/** They come from the backlog and the project's files, since a run may be pruned by now, or may come from a worker. */
async function listTerms({ folder, branch, repository }: Checked, env: Environment): Promise<CheckTerms[]> {
  const { state, commits } = branch;
  const source = sourceOf(state);
  const { project } = source;
  const entries = commits.flatMap(({ task }) => (task ? taskOf(state, task.id) : []));
  const tasks = entries.map(({ task }) => task);
  const files = readBacklogTerms(source, tasks, env);
  const prefix = await gitText(['rev-parse', '--show-prefix'], { cwd: project });
  const registries = await findRegistries(repository, env);

  // Of the tasks that share their checks, the last to land knows best which tests failed before the work.
  const latest = new Map<string, { terms: CheckTerms; runId?: string }>();
  for (const entry of [undefined, ...entries]) {
    const flags = flagsOf(source, entry?.task);
    const terms = checkTermsFrom(withFlags(termsFor(files, flags), { project, flags }, env), { project, prefix }, env);
    latest.set(keyOfTerms(terms), { terms, runId: entry?.merged?.runId });
  }
  return [...latest.values()].map(({ terms, runId }) => {
    const before = runId ? readView(runFolder(folder.state, runId))?.before : undefined;
    const secretVariables = [...terms.secretVariables, ...Object.keys(env).filter(isTemporalVariable)];
    return { ...terms, registries, secretVariables, before: before && withFixed(before, state.fixed) };
  });
}
