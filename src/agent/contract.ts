// The one interface between a run and the agent that it supervises. Each adapter's `agent.ts` implements it.

import type { AgentTraits, Launch, Supervisor } from '../core/agent.js';
import type { AgentName } from '../core/agent-names.js';
import type { Ending, Observation } from '../core/events.js';
import type { Environment } from '../core/layout.js';
import type { Mask } from '../core/mask.js';
import type { ProcessIdentity } from '../core/process.js';
import type { Usage } from '../core/result.js';
import type { AgentFootprint, Confinement } from '../core/sandbox.js';
import type { Settings } from '../core/settings.js';
import type { BoundedRegex } from '../system/regex.js';
import type { RunConsole, Size } from '../terminal/console.js';
import type { Log } from '../terminal/log.js';
import type { Recording } from '../terminal/recording.js';

/** What a run asks of an agent. */
export interface Commission {
  name: AgentName;
  settings: Settings;
  project: string;
  env: Environment;
  interactive: boolean;
}

/** Reads the agent's own configuration. It writes nothing, and rejects with a `UsageError` for what cannot work. */
export type ConfigureAgent = (commission: Commission) => Promise<Agent>;

/** The agent as it is set up for one run. */
export interface Agent {
  /** Who pays for the model, in words. */
  payer: string;
  traits: AgentTraits;
  /** The events at which the user's own hooks run outside a call. With `batch`, some may run in the background. */
  hooked: Observation['type'][];
  /** The size of its terminal while no person watches. */
  screenSize: Size;
  /** The host's variables that any program of the run may inherit. */
  inheritable(env: Environment): Environment;
  /** For the checks and `--setup`, which must not see the keys to the model. */
  withoutKeys(env: Environment): Environment;
  /** Asked only for a run in a sandbox. */
  footprint(place: { workspace: string; state: string; env: Environment }): AgentFootprint;
  /** Finds the program and makes sure that it can be supervised. If it cannot, gives the reason to end the run. */
  locate(place: { workspace: string; env: Environment; signal: AbortSignal }): Promise<LocatedAgent | Ending>;
}

export interface LocatedAgent {
  warnings: string[];
  /** Starts nothing yet: `launch` does. */
  connect(host: AgentHost): Conversation;
}

/**
 * The agent at work, through all of its restarts in one run. An implementation promises the following.
 *
 * 1. If `traits.announcesCalls`, no call runs before it has been observed with `supervisor.judge`'s decision and its
 *    request has been answered with `allow`. An agent that can no longer be heard is reported as a `fault`.
 * 2. Each observation that the agent waits on carries a number from `supervisor.expect`. The run answers it exactly
 *    once. If the agent stops waiting first, that is observed as `withdrawn`.
 * 3. Each launch that is not replaced is followed by `agent_started`, and by `agent_exited` if the process then ends
 *    by itself. Once a process has been replaced or stopped, nothing more is observed of it and its calls are refused.
 * 4. No method throws or rejects. An unexpected error goes to `supervisor.fail`.
 * 5. With a `sandbox`, no shell command runs outside it. An agent that cannot keep to this is reported as a `fault`.
 */
export interface Conversation {
  /** Starts the agent, after any earlier process of it is gone. */
  launch(launch: Launch): void;
  /** Types a prompt as soon as no dialog and no person holds the input. `interrupt` ends the present turn first. */
  type(text: string, interrupt: boolean): void;
  /** Reads what the agent does not announce. The run calls this twice a second. */
  poll(): void;
  isSuspended(): boolean;
  /** The usage of the whole run, if it has changed since it was last taken. */
  takeUsage(): Usage | undefined;
  /** The last lines of its terminal, once it is stopped. */
  lastOutput(): string;
  /** Resolves once its processes are gone for good. */
  stop(): Promise<void>;
}

/** What the run provides to the agent. */
export interface AgentHost {
  supervisor: Supervisor;
  /** Which conversation a launch has, and what the agent is told first. */
  brief(launch: Launch): Promise<Briefing>;
  workspace: string;
  /** It holds the mark by which the agent's processes are found. */
  env: Environment;
  /** `own` is private and is removed after the run. `state` is shared by all runs. */
  folders: { own: string; state: string };
  display: { console: RunConsole; log: Log; recording: Recording; mask: Mask };
  processes: {
    /** Set where the environment is not enough of a mark. The shell of each of the agent's commands runs it first. */
    markingLine?: string;
    /** The marks in `env`, for an agent that may filter the environment of its commands. */
    marks: Environment;
    /** For a helper that does not share the agent's Unix session, such as an MCP server. With these it is no leftover. */
    helperMarks: Environment;
    add(pid: number): ProcessIdentity | undefined;
    /** Ends the agent and all that it started. Gives the processes that could not be ended. */
    end(agent: ProcessIdentity | undefined): Promise<ProcessIdentity[]>;
  };
  sandbox?: Confinement;
  interactive: boolean;
  /** In epoch milliseconds. */
  startedAt: number;
  /** They find the command in a plain-text prompt. */
  extractPatterns: BoundedRegex[];
  /** Aborts at the verdict. */
  signal: AbortSignal;
}

export interface Briefing {
  sessionId: string;
  /** Whether that conversation exists already. */
  resume: boolean;
  prompt: string;
  /** Added to the first prompt, out of the person's sight. */
  firstContext?: string;
}
