import type { Prepared, Started } from '../../core/events.js';
import type { RunView } from '../../core/fold.js';
import type { Baseline } from '../../core/snapshots.js';
import type { Trial } from '../../core/trials.js';
import type { RunFolder } from '../../journal/folders.js';
import type { HandedBack } from '../../runs/handed-back.js';
import type { EarlierEnd } from '../../workspace/authorship/unwatched.js';
import type { ResumedRun } from '../request.js';
import type { Terms } from './terms.js';

/** All that a run is given, read and found sound. */
export interface RunInputs
  extends Pick<Started, 'task' | 'listFile' | 'project' | 'flags' | 'config' | 'configRef' | 'settingsFiles'>,
    Pick<Terms, 'settings' | 'notify' | 'policy'> {
  checks: string[];
  /** The subfolder of the project in which the task was given. */
  startedIn?: string;
  /** A warning, where the run has no sandbox though nobody turned that off. */
  unconfined?: string;
  continuation?: Continuation;
}

/** What a run takes over from the one that it resumes. */
export interface Continuation extends Pick<ResumedRun, 'message' | 'fresh' | 'simplify' | 'acceptChanges'> {
  folder: RunFolder;
  /** The run that is named. */
  named: RunView;
  /** The latest run of the chain in which the agent was started. */
  worked: RunView | undefined;
  /** What the latest run of the chain that got so far knew of the project's starting state. */
  start: StartingState | undefined;
  /** The workspace lacks what the setup command makes, though the run has a starting state. */
  setsUpAgain: boolean;
  approved: { key: string; call: string; folder?: string }[];
}

export interface StartingState {
  /** Left out where the worktree has moved to a newer commit, whose protected files count from now on. */
  prepared?: Prepared;
  baseline: Baseline | undefined;
  /** The checks on that baseline. */
  before?: Trial;
  store: string;
  /** How that run left the project. */
  end?: EarlierEnd;
  handedBack?: HandedBack;
}
