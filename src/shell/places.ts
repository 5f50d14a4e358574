import { homedir, tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { AgentName } from '../core/agent-names.js';
import type { Environment } from '../core/layout.js';
import { PROFILES } from '../profiles/profiles.js';
import { isWithin } from '../system/within.js';
import { type FileView, noFiles, realFiles, realPath, type Snapshot, snapshotOf } from './files.js';
import { asInProject } from './subagent-worktrees.js';
import type { Checkouts, UserData } from './user-data.js';

/** Where a call is judged. */
export interface Surroundings {
  project: string;
  home?: string;
  tmp?: string;
  /** Chaperone's own state, which is closed to the agent but for a project that lies in it. */
  stateFolder?: string;
  /** More protected paths or globs: absolute, or from the project's root. */
  protect?: string[];
  /** The folder of `--hidden`, which is closed to the agent. */
  hidden?: string;
  fs?: FileView;
  /** Left out, nothing is known to be the user's. */
  userData?: UserData;
  /** The variables that move the agents' own folders out of the home folder. */
  movedFolders?: Environment;
  /** Whose call it is. Left out, it may be any agent's. */
  agent?: AgentName;
  /** The names that the agent gave to its subagents. */
  subagents?: string[];
  checkouts?: () => Checkouts;
  /** The roots of the user's checkouts of the project. Even in the temp folder, they are no scratch space. */
  usersCheckouts?: string[];
  /** Set where commands run in the sandbox. */
  sandbox?: SandboxView;
}

export interface SandboxView {
  /** What `--allow-write` opens. */
  writable: string[];
  /** Whether work that was uncommitted at the start may lie at this path or below it. `/` asks about all of it. */
  holdsUsersWork(path: string): boolean;
  /** Whether git ignores all of these paths, and none of them holds a tracked file or the user's work. */
  areIgnored(paths: string[]): boolean;
  /** Whether git ignores every folder of this name in the project, and tracks nothing in one. */
  ignoresEvery(name: string): boolean;
}

/** The folders that paths are measured from, with symlinks followed. */
export interface Places
  extends Pick<Surroundings, 'userData' | 'movedFolders' | 'agent' | 'subagents' | 'checkouts' | 'sandbox'> {
  project: string;
  home: string;
  /** `$TMPDIR` first, then `/tmp`. */
  temps: [string, ...string[]];
  state: string | undefined;
  hidden: string | undefined;
  protect: string[];
  usersCheckouts: string[];
  files: Snapshot;
}

export function placesOf(context: Surroundings): Places {
  const files = snapshotOf(context.fs ?? realFiles);
  const real = (path: string): string => realPath(files, resolve(path));
  return {
    project: real(context.project),
    home: real(context.home ?? homedir()),
    temps: [real(context.tmp ?? tmpdir()), real('/tmp')],
    state: context.stateFolder === undefined ? undefined : real(context.stateFolder),
    hidden: context.hidden === undefined ? undefined : real(context.hidden),
    protect: context.protect ?? [],
    usersCheckouts: (context.usersCheckouts ?? []).map(real),
    files,
    userData: context.userData,
    movedFolders: context.movedFolders,
    agent: context.agent,
    subagents: context.subagents,
    checkouts: context.checkouts,
    sandbox: context.sandbox,
  };
}

/** An empty project, for what a rule means apart from any disk. */
export const NOWHERE = { project: '/project', home: '/home/user', tmp: '/tmp', fs: noFiles } satisfies Surroundings;

/** The temp folder that holds a path. A home, a project or a checkout of it inside that folder is not scratch space. */
export function tempFolderOf({ temps, home, project, usersCheckouts }: Places, path: string): string | undefined {
  const isKeptFrom = (temp: string, kept: string): boolean =>
    kept !== temp && isWithin(temp, kept) && isWithin(kept, path);
  return temps.find(
    (temp) => isWithin(temp, path) && ![home, project, ...usersCheckouts].some((kept) => isKeptFrom(temp, kept)),
  );
}

/** Code in the project or in the agent's scratchpad. Anyone may have left the rest of the temp folder there. */
export function isOwnCode(places: Places, path: string): boolean {
  const temp = tempFolderOf(places, path);
  return (
    isWithin(places.project, asInProject(places, path)) ||
    (temp !== undefined && PROFILES.some(({ files }) => files.scratchpad?.test(path.slice(temp.length))))
  );
}
