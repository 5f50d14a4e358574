import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { NewRule } from '../../core/allow-rule.js';
import { UsageError } from '../../core/errors.js';
import type { PolicyAmended } from '../../core/events.js';
import type { RunView } from '../../core/fold.js';
import type { Mask } from '../../core/mask.js';
import type { RunFolder } from '../../journal/folders.js';
import { listRuns } from '../../journal/overview.js';
import { readView } from '../../journal/read.js';
import type { Policy } from '../../policy/policy.js';
import { isLost } from '../../runs/query.js';
import { findTampered, fingerprintProtected } from '../../runs/tampering.js';
import { OUT_OF_REACH, tolerate } from '../../system/expected-errors.js';
import { listProtected } from '../../verify/protected.js';
import type { Target } from './target.js';
import { replacePolicyFile } from './write.js';

/** Whether the target says just what the run's own policy does, and has not been touched since the run began. */
export async function isRunsPolicy(view: RunView, { path, policy, found }: Target, mask: Mask): Promise<boolean> {
  const used = view.started.policy;
  const sources = policy.sources.slice(found ? 0 : 1);
  const isSame = ({ text }: { text: string }, at: number): boolean => mask(text) === used.sources[at]?.text;
  return (
    (!found || used.name === path) &&
    sources.length === used.sources.length &&
    sources.every(isSame) &&
    !(await findTampered(view)).some((name) => isSameFile(resolve(view.started.workspace, name), path))
  );
}

/** Another live run would take the change for tampering, and lose its verdict. */
export function refuseIfInUse({ path }: Target, { state, id }: RunFolder): void {
  const live = listRuns(state).filter(({ overview }) => overview.status.state !== 'ended' && !isLost(overview));
  for (const { folder, overview } of live.filter((run) => run.folder.id !== id)) {
    const files = readView(folder)?.started.policy.sources.map((source) => source.path) ?? [];
    const protectedPaths = listProtected({ project: overview.workspace, checks: [], protect: [], files: [] });
    const guarded = [...files, ...protectedPaths.map((name) => resolve(overview.workspace, name))];
    if (!guarded.some((file) => isSameFile(file, path))) continue;
    throw new UsageError(
      `run ${folder.id} is live, and would take a change to ${path} for tampering. Wait for it, then use \`chaperone allow ${id}\`.`,
    );
  }
}

/** Writes the rules. The event tells the run of its new policy, and of the new state of that one file. */
export async function writeRules(
  { started, prepared }: RunView,
  target: Target,
  rules: NewRule[],
  state: string,
): Promise<{ policy: Policy; event: PolicyAmended }> {
  const { workspace } = started;
  const policy = target.withRules(rules);
  replacePolicyFile(target, target.contentWith(rules), state);

  const ownPatterns = listProtected({ project: workspace, checks: [], protect: [], files: [target.path] });
  const protectedPatterns = [...new Set([...(prepared?.protectedPatterns ?? []), ...ownPatterns])];
  const watched = { project: workspace, patterns: protectedPatterns, ownPaths: prepared?.ownPaths };
  const { protectedFiles } = await fingerprintProtected(watched, undefined, new AbortController().signal);
  const ofTarget = Object.entries(protectedFiles).filter(([name]) => isSameFile(resolve(workspace, name), target.path));
  const event: PolicyAmended = {
    type: 'policy_amended',
    rules,
    policy: { name: policy.name, sources: policy.sources },
    protectedPatterns,
    protectedFiles: Object.fromEntries(ofTarget),
  };
  return { policy, event };
}

function isSameFile(one: string, other: string): boolean {
  const real = (path: string): string => tolerate(OUT_OF_REACH, () => realpathSync(path)) ?? path;
  return real(one) === real(other);
}
