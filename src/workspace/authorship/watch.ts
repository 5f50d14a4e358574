// Keeps the record of a live run. Its time is cut into spans, and what changed in a span goes to those at work in it.

import { realpathSync, type Stats } from 'node:fs';
import { posix, relative } from 'node:path';
import type { Reach } from '../../core/decision.js';
import { isGeneratedFolder } from '../../core/generated.js';
import { ARTIFACTS_ROOT, isBookkeeping } from '../../core/layout.js';
import { matchOwnPaths } from '../../core/own-paths.js';
import { watchDisk } from '../disk-watch.js';
import { gitSync, rethrowUnlessNo, rethrowUnlessOutsideRepository } from '../git.js';
import { watchGitState } from '../git-state.js';
import type { GitPath } from '../paths.js';
import { foldersAbove, pathList, toGitPath } from '../paths.js';
import { foldName } from '../spelling.js';
import { fromProjectPath, toProjectPath } from '../store/shadow.js';
import type { Store } from '../store/store.js';
import { dataPathsOf, noteFileChanges } from './files.js';
import { hasGitChanged, noteGitState, repositoryOf } from './git.js';
import { type Author, newAuthorship, writeAuthorship } from './record.js';
import { continueAuthorship, type EarlierEnd } from './unwatched.js';

/** A file's time comes from a coarser clock than the supervisor's, and so may be a little earlier. */
const CLOCK_LAG_MS = 20;

export interface Span {
  /** Of the changes in it, but for those in `written`, which are the run's. */
  author: Author;
  written: Reach['written'];
  /** One of the run's calls has git change something. */
  runsGit: boolean;
}

export interface AuthorshipWatch {
  /** Ends the present span and begins the next. The calls of that one must not run before it resolves. */
  turn(next: Span, thorough?: boolean): Promise<void>;
  /** The user has turned out to be at work in the present span too. */
  doubt(): void;
  /** Ends the last span, once the run's processes are gone. */
  finish(): Promise<void>;
  close(): void;
}

export interface Beginning {
  /** When the run began to read the project. */
  since: number;
  /** Set for a resumed run. */
  earlier?: EarlierEnd;
  /** Who was at work at a time before now. */
  authorAt(time: number): Author;
  first: Span;
}

export async function watchAuthorship(store: Store, beginning: Beginning): Promise<AuthorshipWatch> {
  const top = toGitPath(store.prefix.slice(0, -1) || '.');
  const disk = watchDisk({ root: store.cwd, top, isSkipped: createSkipTest(store), signal: store.signal });
  try {
    const { since, earlier, authorAt } = beginning;
    let span = beginning.first;
    let spanSince = Date.now();
    const [found, readChangedGit] = await Promise.all([
      disk.look(),
      store.record.repository && watchGitState(repositoryOf(store)).catch(rethrowUnlessOutsideRepository),
    ]);
    const record = earlier ? await continueAuthorship(store, earlier, authorAt) : newAuthorship(store.baseline.tree);
    const meanwhile = earlier ? [] : found.filter(({ changedAt }) => Math.floor(changedAt) > since);
    await noteFileChanges(
      store,
      record,
      meanwhile.map(({ changedAt, ...change }) => ({ ...change, author: authorAt(changedAt) })),
    );
    const state = await readChangedGit?.();
    if (state) await noteGitState(store, record, state, record.openSince === undefined ? 'user' : 'unknown');
    writeAuthorship(store, { ...record, openSince: spanSince });

    async function turn(next: Span, thorough = false): Promise<void> {
      const nextSince = Date.now();
      const [changes, state] = await Promise.all([
        disk.look(thorough),
        readChangedGit?.().catch(rethrowUnlessOutsideRepository),
      ]);
      // A commit that none of the calls explains shows that the user may have been at work too.
      const isUnexplained = state && hasGitChanged(record, state) && span.author === 'run' && !span.runsGit;
      const authorOf = createAuthorTest(store, isUnexplained ? { ...span, author: 'unknown' } : span, spanSince);
      const authored = changes.map(({ changedAt, ...change }) => ({
        ...change,
        author: authorOf(change.path, changedAt),
      }));
      await noteFileChanges(store, record, authored);
      if (state) await noteGitState(store, record, state, isUnexplained ? 'unknown' : span.author);
      if (state || changes.length > 0) writeAuthorship(store, { ...record, openSince: Date.now() });
      span = next;
      spanSince = nextSince;
    }

    return {
      turn,
      doubt(): void {
        if (span.author === 'run') span = { ...span, author: 'unknown' };
      },
      async finish(): Promise<void> {
        await turn(span, true);
        writeAuthorship(store, { ...record, openSince: undefined });
      },
      close: disk.close,
    };
  } catch (error) {
    disk.close();
    throw error;
  }
}

function createAuthorTest(
  store: Store,
  { author, written }: Span,
  since: number,
): (path: GitPath, changedAt: number) => Author {
  const named = new Set(written.map((path) => foldName(fromProjectPath(store, path))));
  const folders = new Set([...named].flatMap(foldersAbove));
  return (path, changedAt) => {
    const name = foldName(path);
    if (named.has(name) || folders.has(name)) return 'run';
    // Some disks keep whole seconds, or even ones.
    const lag = changedAt % 1000 === 0 ? 2000 : CLOCK_LAG_MS;
    // The kernel does not announce every change, such as one through a hard link. It may be from any earlier span.
    return changedAt < since - lag ? 'unknown' : author;
  };
}

/** What no snapshot holds is not watched either, except for the user's data. */
function createSkipTest(store: Store): (path: GitPath, stats: Stats) => boolean {
  const data = dataPathsOf(store);
  const aboveData = new Set([...data].flatMap(foldersAbove));
  const ignored = new Set<string>(store.record.ignored);
  const ownFolder = relative(store.project, realpathSync(store.folder));
  const isOwn = matchOwnPaths([ARTIFACTS_ROOT, ownFolder, ...store.record.ownPaths]);
  const generated = new Map<GitPath, boolean>();
  return (path, stats) => {
    const projectPath = toProjectPath(store, path);
    const name = posix.basename(path);
    if (name === '.git' || isBookkeeping(projectPath) || isOwn(projectPath)) return true;
    if (aboveData.has(path) || (data.has(path) && !stats.isDirectory())) return false;
    if (ignored.has(path) || [...foldersAbove(path), path].some((folder) => ignored.has(`${folder}/`))) return true;
    if (!stats.isDirectory() || !isGeneratedFolder(name) || stats.ctimeMs < store.baseline.takenAt) return false;
    if (!generated.has(path)) generated.set(path, isIgnoredFolder(store, path));
    return generated.get(path) === true;
  };
}

function isIgnoredFolder(store: Store, path: GitPath): boolean {
  try {
    gitSync(['check-ignore', '-z', '--stdin'], { ...store, input: pathList([`./${path}`]) });
    return true;
  } catch (error) {
    return rethrowUnlessNo(error) ?? false;
  }
}
