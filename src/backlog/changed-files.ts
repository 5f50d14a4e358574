// `backlog resume` reads the settings and the policy anew, so the person is told when those have changed.
import type { Environment } from '../core/layout.js';
import { sha256 } from '../system/hash.js';
import { unlessUsageError } from '../system/unless-usage-error.js';
import type { FileHashes } from './schedule/events.js';
import type { BacklogState } from './schedule/state.js';
import { type BacklogTerms, readBacklogTerms, sourceOf } from './terms.js';

export function hashFiles(terms: BacklogTerms): FileHashes {
  return Object.fromEntries(
    Object.entries(terms).map(([key, { settingsFiles, policy }]) => {
      const files = [...settingsFiles, ...policy.sources.map(({ path, text }) => ({ path, sha256: sha256(text) }))];
      return [key, Object.fromEntries(files.map((file) => [file.path, file.sha256]))];
    }),
  );
}

/** The paths that have changed, come or gone. */
export function listChangedFiles(before: FileHashes, now: FileHashes): string[] {
  const changed = Object.entries(before).flatMap(([key, old]) =>
    Object.keys({ ...old, ...now[key] }).filter((path) => old[path] !== now[key]?.[path]),
  );
  return [...new Set(changed)];
}

/** What a resume would accept now. It would refuse a faulty file, so with one there is nothing to tell. */
export function findChangedFiles(state: BacklogState, env: Environment): string[] {
  const terms = unlessUsageError(() => readBacklogTerms(sourceOf(state), state.started.tasks, env));
  return terms ? listChangedFiles(state.pinned, hashFiles(terms)) : [];
}
