// One copy of the project, in which the tests run on one edited tree after another. The work itself is never touched.
import { mkdtempSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Checker, createChecker } from '../checker/checker.js';
import type { Copy } from '../copies/copy.js';
import { switchTree } from '../copies/trial.js';
import type { CheckOutcome } from '../core/trials.js';
import { awakeNow } from '../system/awake-time.js';
import { withTimeLimit } from '../system/time-limit.js';
import { writeEntry } from '../workspace/store/diff.js';
import type { Store } from '../workspace/store/store.js';
import { editTree } from '../workspace/trees.js';
import type { ChangedFile } from './changes.js';

export interface Experiment {
  /** The tree to start from. */
  tree: string;
  /** The new text of some of its files. */
  texts: Map<ChangedFile, string>;
  commands: string[];
  /** The checks are ended after this time, with all their processes. */
  limitMs?: number;
}

export interface Observed {
  outcomes: CheckOutcome[];
  durationMs: number;
  /** It met its own limit. */
  hung: boolean;
}

export interface Lab {
  /** Rejects once the checker's signal has aborted. */
  run(experiment: Experiment): Promise<Observed>;
  /** A folder in the copy, for what the tests leave to be read afterwards. */
  scratch(): Promise<Scratch>;
}

/** One folder, as Chaperone sees it and as the tests do. */
interface Scratch {
  outside: string;
  inside: string;
}

/** Tests that take longer than this are taken to hang. */
export function hangLimitOf(usualMs: number): number {
  return 3 * usualMs + 2000;
}

/** The copy is made in `folder` at the first experiment. The workspace holds `snapshot`. */
export function openLab(checker: Checker, store: Store, folder: string, snapshot: string): Lab {
  const { site, terms } = checker;
  const repository = { ...store, signal: site.signal };
  let made: Promise<{ copy: Copy; scratch: Scratch }> | undefined;
  let current = snapshot;
  const open = (): ReturnType<typeof make> => (made ??= make());

  async function make(): Promise<{ copy: Copy; scratch: Scratch }> {
    const copy = await checker.makeCopy(folder, store.prefix);
    // It is made before a test can leave a link there. Its name is new, so no runner has a cached result for marked code.
    const outside = mkdtempSync(join(copy.workspace, '.reached-lines-'));
    // A sandbox shows the copy at the project's own path.
    return { copy, scratch: { outside, inside: site.sandbox ? join(site.workspace, basename(outside)) : outside } };
  }

  async function switchTo({ tree, texts }: Experiment): Promise<Copy> {
    const edits = [];
    for (const [{ change }, text] of texts) {
      const entry = change.after ?? change.before ?? '';
      edits.push({ ...change, before: undefined, after: await writeEntry(repository, entry, text) });
    }
    const { copy } = await open();
    const next = await editTree(repository, tree, edits);
    // Git writes the files, since it follows no link that a test has left in the copy.
    await switchTree(repository, copy, current, next);
    current = next;
    return copy;
  }

  return {
    async run(experiment): Promise<Observed> {
      const { commands, limitMs = Number.MAX_SAFE_INTEGER } = experiment;
      const copy = await switchTo(experiment);
      return withTimeLimit({ limitMs, signal: site.signal }, async (signal) => {
        const start = awakeNow();
        const runs = await createChecker({ ...terms, checks: commands }, { ...site, signal }).check(copy);
        site.signal.throwIfAborted();
        return { outcomes: runs.map(({ outcome }) => outcome), durationMs: awakeNow() - start, hung: signal.aborted };
      });
    },
    scratch: async () => (await open()).scratch,
  };
}
