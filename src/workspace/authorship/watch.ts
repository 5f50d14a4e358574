// Keeps the record of a live run. Its time is cut into spans, and what changed in a span goes to those at work in it.

import { posix } from 'node:path';
import type { Reach } from '../../core/decision.js';
import { type DiskChange, watchDisk } from '../disk-watch.js';
import { rethrowUnlessOutsideRepository } from '../git.js';
import { watchGitState } from '../git-state.js';
import type { GitPath } from '../paths.js';
import { foldersAbove, statsAt, toGitPath } from '../paths.js';
import { foldName } from '../spelling.js';
import { fromProjectPath } from '../store/shadow.js';
import type { Store } from '../store/store.js';
import { dataPathsOf } from './data.js';
import { type AuthoredChange, noteFileChanges } from './files.js';
import { hasGitChanged, noteGitState, repositoryOf } from './git.js';
import { type Author, HOOK_MARGIN_MS, newAuthorship, writeAuthorship } from './record.js';
import { trackSkipped } from './skipped.js';
import { continueAuthorship, type EarlierEnd } from './unwatched.js';

/** A file's time comes from a coarser clock than the supervisor's, and so may be a little earlier. */
const CLOCK_LAG_MS = 20;

export interface Span {
  /** Of the changes in it, but for those in `written`, which are the run's. */
  author: Author;
  written: Reach['written'];
  /** One of the run's calls has git change something. */
  runsGit: boolean;
  /** The user's hooks may have been at work from this time on. */
  hooksSince?: number;
}

interface PastSpan {
  span: Span;
  since: number;
  until: number;
}

export interface AuthorshipWatch {
  /** Ends the present span and begins the next. The calls of that one must not run before it resolves. */
  turn(next: Span, thorough?: boolean): Promise<void>;
  /** The user has turned out to be at work in the present span too. */
  doubt(): void;
  /** The user's hooks have turned out to be at work in the present span, which was heard of at this time. */
  noteHooks(at: number): void;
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
  const skipped = trackSkipped(store);
  const openedEarlier = beginning.earlier ? skipped.review() : [];
  const disk = watchDisk({ root: store.cwd, top, isSkipped: skipped.has, signal: store.signal });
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

    const past: PastSpan[] = [];
    const data = dataPathsOf(store);
    const isBelow = (folders: GitPath[], path: GitPath): boolean =>
      !data.has(path) && folders.some((folder) => `${path}/`.startsWith(`${folder}/`));
    /** The files that lay in an ignored folder at the start. Nothing holds their old versions, so undo leaves them. */
    const uncopied = new Set<GitPath>();

    /** Sorts out what was found in a folder that is no longer ignored. Gives what has been made there since the start. */
    function findNew({ path, after }: DiskChange): AuthoredChange[] {
      const stats = statsAt(store.cwd, path);
      if (!stats) return [];
      if ((stats.birthtimeMs || stats.ctimeMs) >= store.baseline.takenAt - CLOCK_LAG_MS) {
        return [{ path, before: undefined, after, author: findPastAuthor(store, past, path, stats.ctimeMs) }];
      }
      if (!stats.isDirectory()) uncopied.add(path);
      return [];
    }
    for (const change of found) if (isBelow(openedEarlier, change.path)) findNew(change);

    async function turn(next: Span, thorough = false): Promise<void> {
      const nextSince = Date.now();
      const [changes, state] = await Promise.all([
        disk.look(thorough),
        readChangedGit?.().catch(rethrowUnlessOutsideRepository),
      ]);
      // A commit that none of the calls explains shows that the user may have been at work too.
      const isUnexplained = state && hasGitChanged(record, state) && span.author === 'run' && !span.runsGit;
      const ended: Span = isUnexplained ? { ...span, author: 'unknown' } : span;
      past.push({ span: ended, since: spanSince, until: nextSince });
      const authorOf = createAuthorTest(store, ended, spanSince);
      const withAuthor = ({ changedAt, ...change }: DiskChange): AuthoredChange => ({
        ...change,
        author: authorOf(change.path, changedAt),
      });
      const opened = changes.some(({ path }) => posix.basename(path) === '.gitignore') ? skipped.review() : [];
      const more = opened.length === 0 ? [] : await disk.look(true);
      const authored = [
        ...changes.map(withAuthor),
        ...more.flatMap((change) => (isBelow(opened, change.path) ? findNew(change) : withAuthor(change))),
      ];
      for (const { path } of authored) if (uncopied.has(path)) record.unkept.add(path);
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
      noteHooks(at): void {
        const author = span.author === 'user' ? 'unknown' : span.author;
        if (author === 'unknown') span = { hooksSince: at - HOOK_MARGIN_MS, ...span, author };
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
  { author, written, hooksSince = Number.POSITIVE_INFINITY }: Span,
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
    if (changedAt < since - lag) return 'unknown';
    return changedAt >= hooksSince ? 'hooks' : author;
  };
}

/** For a file that was not watched when it changed. Near a cut, its time fits the spans on both sides. */
function findPastAuthor(store: Store, past: PastSpan[], path: GitPath, changedAt: number): Author {
  const authors = past
    .filter(({ since, until }) => since - CLOCK_LAG_MS <= changedAt && changedAt <= until + 1)
    .map(({ span, since }) => createAuthorTest(store, span, since)(path, changedAt));
  if (authors.includes('run')) return 'run';
  return new Set(authors).size === 1 ? (authors[0] ?? 'unknown') : 'unknown';
}
