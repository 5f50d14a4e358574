import { withoutJobFiles } from '../agent/environment.js';
import type { Environment } from '../core/layout.js';
import { omit } from '../core/layout.js';

/** An outer Claude Code's own identity, which makes a nested one exit or save no transcript. */
const OUTER_SESSION =
  /^(CLAUDECODE|CLAUDE_(PID|EFFORT|PROJECT_DIR|JOB_DIR)|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|CHILD\w*|\w*SESSION_(ID|KIND|NAME|LOG|ATTENDED)|MESSAGING\w*))$/;

/** These start Claude Code without hooks. */
export const DISARMING = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];

/** Where an outer Claude Code keeps the `CLAUDE_ENV_FILE` of its hooks. Any other such file is the user's own. */
const OUTER_ENV_FILE = /\/session-env\//;

const PROVIDER_KEYS =
  /^(ANTHROPIC_\w*(KEY|TOKEN|HEADERS|SECRET)\w*|CLAUDE_CODE_\w*(TOKEN|API_KEY)(_FILE_DESCRIPTOR)?|AWS_BEARER_TOKEN_BEDROCK)$/;

const AWS_KEYS = /^AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN)$/;

/** A cloud's credentials are the provider's keys only when the model is reached through that cloud. */
const CLOUD_KEYS: Record<string, RegExp> = {
  CLAUDE_CODE_USE_BEDROCK: AWS_KEYS,
  CLAUDE_CODE_USE_MANTLE: AWS_KEYS,
  CLAUDE_CODE_USE_ANTHROPIC_AWS: AWS_KEYS,
  CLAUDE_CODE_USE_VERTEX: /^GOOGLE_APPLICATION_CREDENTIALS$/,
  CLAUDE_CODE_USE_FOUNDRY: /^AZURE_CLIENT_SECRET$/,
};

/** As Claude Code reads a switch in its environment. */
export function isOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value?.trim() ?? '');
}

/** What any program of a run may inherit. */
export function inheritable(env: Environment): Environment {
  const isOuter = (name: string): boolean =>
    OUTER_SESSION.test(name) || (name === 'CLAUDE_ENV_FILE' && OUTER_ENV_FILE.test(env[name] ?? ''));
  return omit(withoutJobFiles(env), (name) => isOuter(name) || DISARMING.includes(name));
}

/** `agentEnv` says which cloud is in use. It includes what Claude Code's settings set. */
export function withoutProviderKeys(env: Environment, agentEnv: Environment = env): Environment {
  const clouds = Object.entries(CLOUD_KEYS).flatMap(([name, keys]) => (isOn(agentEnv[name]) ? [keys] : []));
  return omit(env, (name) => [PROVIDER_KEYS, ...clouds].some((pattern) => pattern.test(name)));
}

export function usesCloud(env: Environment): boolean {
  return Object.keys(CLOUD_KEYS).some((name) => isOn(env[name]));
}

export interface Manner {
  interactive: boolean;
  screenOnly: boolean;
  reduced: boolean;
}

export function launchEnvironment(env: Environment, manner: Manner): Environment {
  return {
    // No hook tells of a fault until the retries are over, and the usual ten take minutes, even for a bad key.
    ...(!manner.interactive && { CLAUDE_CODE_MAX_RETRIES: '2' }),
    ...env,
    ...forcedVariables(manner),
  };
}

/** These hold whatever the user has set. */
export function forcedVariables(manner: Manner): Environment {
  return {
    ...(!manner.interactive && {
      TERM: 'xterm-256color',
      // The alternate screen has no scrollback, and the log is made of what scrolls by.
      CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN: '1',
      CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY: '1',
      CLAUDE_AX_SCREEN_READER: '0',
    }),
    // A prompt does not show its folder, so every command has to start in a known one.
    ...(manner.screenOnly && { CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: '1' }),
    ...(manner.reduced && { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' }),
  };
}
