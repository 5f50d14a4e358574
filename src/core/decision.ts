export type Action = 'allow' | 'deny' | 'escalate';

/** What a policy says of one call. */
export interface Decision {
  decision: Action;
  /** The rule that decided, as a person would look it up. */
  rule: string;
  /** The command or path that the rule matched. */
  part: string;
  /** Why, and what to do instead. The agent is told this. */
  reason: string;
  /** No rule spoke: the policy's default decided, or the call cannot be known before it runs. */
  unmatched: boolean;
  /** The call changes files, as far as can be seen before it runs. */
  writes: boolean;
}

/** A decision within a run. */
export interface Judgement extends Decision {
  /** The call is known to change nothing, so it need not wait for the before trial. */
  onlyReads?: boolean;
  /** Set where the agent works in the user's own checkout. */
  reach?: Reach;
}

/** What a call can change in the project. */
export interface Reach {
  /** The paths that it names as written, from the project's root. */
  written: string[];
  /** `programs` can change any file. `git` can also commit, stage, stash and switch branches. */
  runs: 'nothing' | 'programs' | 'git';
}
