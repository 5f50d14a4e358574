import type { Environment } from './layout.js';
import type { RefusedHost } from './result.js';

/** Every line that the sandbox adds to a command's output begins with this. */
export const THE_SANDBOX = "Chaperone's sandbox";

export function isSandboxAdvice(line: string): boolean {
  return line.startsWith(THE_SANDBOX);
}

/** For the agent, and for the output of the command that tried. */
export function describeRefusal({ host, flag }: RefusedHost): string {
  const cure =
    flag === null
      ? 'It leads to this machine or a link-local address, which nothing opens.'
      : `A person can open it with ${flag}.`;
  return `${THE_SANDBOX} refused a connection to ${host}. ${cure}`;
}

const MOST_NAMED = 5;

/** For every report. It is one line, so that it does not push other warnings off the screen. */
export function warnOfRefusals(refused: RefusedHost[] = []): string[] {
  const named = refused.slice(0, MOST_NAMED).map(({ host, flag }) => (flag ? `${host} (${flag})` : host));
  const more = refused.length > MOST_NAMED ? `, and ${refused.length - MOST_NAMED} more` : '';
  return refused.length === 0 ? [] : [`The sandbox refused connections to ${named.join(', ')}${more}.`];
}

/** What a sandbox must know of the agent, which itself runs outside. Paths are absolute. */
export interface AgentFootprint {
  /** Files that hold its keys. */
  hidden: string[];
  /** Those of them that it replaces while it runs. */
  replaced?: string[];
  /** Absolute globs that the user has closed in the agent's own sandbox. */
  closed?: { read: string[]; write: string[] };
  /** Names of folders that it keeps for itself in the private temp folder. */
  hiddenInTemp: string[];
  /** What its commands read, although it may lie in a hidden folder or in `/tmp`. */
  needed: string[];
  /** Variables that its own settings give to its commands. */
  variables: Environment;
  /** Variables that no command gets, whatever the settings say. */
  withheld: string[];
}

/** What the agent must know of the sandbox. */
export interface Confinement {
  /** The program that runs one shell line inside. */
  prefix: string;
  /** The shell that runs the line. */
  bash: string;
  /** A line that starts with this text runs outside, with `PASSED` as its `$0`. Commands cannot read the text. */
  pass: string;
  /** The private temp folder. Commands find it at this path, and as `/tmp`. */
  temp: string;
  /** The variables that the sandbox sets for a line. They are known once a line has started. */
  variables(): Environment;
  /** Where programs outside find the file that commands find at this absolute path. */
  locate(path: string): string;
}

export const PASSED = 'sandbox-pass';

/** Inside, this variable holds what the sandbox puts before the rest of `PATH`, if anything. It ends with a colon. */
export const PATH_START = 'CHAPERONE_PATH_START';

/** For a sandbox that several agents may use. What one of them keeps from commands is kept from all, and the first one's variables win. */
export function joinFootprints(footprints: AgentFootprint[]): AgentFootprint {
  const all = (pick: (footprint: AgentFootprint) => string[] | undefined): string[] => [
    ...new Set(footprints.flatMap((footprint) => pick(footprint) ?? [])),
  ];
  return {
    hidden: all(({ hidden }) => hidden),
    replaced: all(({ replaced }) => replaced),
    closed: { read: all(({ closed }) => closed?.read), write: all(({ closed }) => closed?.write) },
    hiddenInTemp: all(({ hiddenInTemp }) => hiddenInTemp),
    needed: all(({ needed }) => needed),
    variables: Object.assign({}, ...footprints.map(({ variables }) => variables).reverse()),
    withheld: all(({ withheld }) => withheld),
  };
}
