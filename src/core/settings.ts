import type { AgentRoles } from './agent-names.js';
import type { Stage } from './result.js';

/** Thresholds of the detectors. Times are in milliseconds. */
export interface GuardianSettings {
  /** Without progress, until the status says "quiet". */
  quietAfter: number;
  /** Repeats at which the agent is told, and at which the run ends. */
  loopWarn: number;
  loopLimit: number;
  /** The longest cycle of calls that counts as a loop. */
  loopCycle: number;
  /** The agent is told when over `failurePercent` of at least `failureCalls` calls fail within `failureWindow`. */
  failureWindow: number;
  failureCalls: number;
  failurePercent: number;
  /** How long CPU or memory must stay over its threshold. */
  resourceWindow: number;
  cpuPercent: number;
  memoryPercent: number;
  diskPercent: number;
  diskFreeMb: number;
  /** How long a stop waits for background work before the checks run anyway. */
  backgroundWait: number;
  /** The first pause after a provider fault; it doubles with each further one. */
  backoff: number;
  /** The longest pause after a provider fault. */
  modelCooldown: number;
}

export interface WatchdogSettings {
  stages: Record<Stage, number>;
}

/** The sandbox, and what is opened in it. Paths are absolute. */
export interface SandboxSettings {
  /**
   * `true` requires it, and `auto` takes it where it works. A run settles `auto` before it starts: it stores `true`, or
   * leaves this out if it has no sandbox though nobody turned that off.
   */
  sandbox?: boolean | 'auto';
  allowHost?: string[];
  allowPort?: number[];
  allowWrite?: string[];
  allowRead?: string[];
  allowEnv?: string[];
}

/**
 * What governs one run, with every default filled in. Times are in milliseconds. It is stored in the journal.
 * Each field has a row in `config/table.ts`.
 */
export interface Settings extends SandboxSettings, AgentRoles {
  /** A preset's name or a path. */
  policy?: string;
  /** Left out, the check is the wrapper's test or the project's test command. Empty, the user chose to have none. */
  verify?: string[];
  protect: string[];
  strict: boolean;
  /** Left out, there are trials unless the run is interactive. */
  trials?: boolean;
  /** Runs of earlier releases have none. */
  probeTime?: number;
  mayChange?: string[];
  notSecret?: string[];
  requireProof?: boolean;
  allowFailing?: string[];
  hidden?: string;
  /** Left out, there is a review if `reviewModel` or `reviewAgent` is given. */
  review?: boolean;
  reviewModel?: string;
  fixRounds: number;
  /** Left out, the policy's own number applies, or else the default. */
  maxDenials?: number;
  onEscalate: 'stop' | 'wait' | 'defer';
  /** Left out, the default applies, or no limit in an interactive run. */
  timeout?: number;
  stallTimeout: number;
  restarts: number;
  plan: 'auto' | 'always' | 'never';
  model?: string;
  fallbackModel: string[];
  maxCost?: number;
  maxTokens?: number;
  auth?: 'key' | 'subscription';
  worktree: boolean;
  /** The git ref at which the worktree starts. It implies `worktree`. */
  base?: string;
  setup?: string;
  /** Whether the project's commit hooks run before the work lands. Left out, they do. */
  hooks?: boolean;
  claude?: string;
  claudeArg: string[];
  codex?: string;
  screenOnly: boolean;
  artifacts?: string;
  guardian: GuardianSettings;
  watchdog: WatchdogSettings;
}

/** A file as it was read, so that a later change to it cannot reach the run. */
export interface SourceFile {
  path: string;
  text: string;
  /** Of a policy whose paths start at a folder above the project: the project's path from there. */
  subfolder?: string;
}

/** Gives a file's bytes, or undefined where there is none: from the disk, a git ref or a journal. */
export type FileReader = (path: string) => Uint8Array | undefined;

/** Text such as `90s` or `1h30m`, or milliseconds. */
export type DurationInput = string | number;

type GuardianTime = 'quietAfter' | 'failureWindow' | 'resourceWindow' | 'backgroundWait' | 'backoff' | 'modelCooldown';

/** A list may be given as its only item. */
type Input<Values> = { [Key in keyof Values]?: Values[Key] | Extract<Values[Key], unknown[]>[number] };

/** Settings as `chaperone.yaml` holds them. What is left out or undefined stays as it was. */
export interface SettingsInput
  extends Input<Omit<Settings, 'verify' | 'timeout' | 'stallTimeout' | 'guardian' | 'watchdog'>> {
  /** `false` or an empty list chooses to have no checks. */
  verify?: string | string[] | false;
  timeout?: DurationInput;
  stallTimeout?: DurationInput;
  guardian?: { [Key in keyof GuardianSettings]?: Key extends GuardianTime ? DurationInput : number };
  watchdog?: { stages?: Partial<Record<Stage, DurationInput>> };
}

/** The shipped policies. Any other value of `policy` is a path. */
export const PRESETS = ['strict', 'balanced', 'trusting', 'command_policy'];
