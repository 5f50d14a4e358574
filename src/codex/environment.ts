import type { AgentHost } from '../agent/contract.js';
import { withoutJobFiles } from '../agent/environment.js';
import { asFields, asText, type Fields } from '../core/fields.js';
import { type Environment, omit } from '../core/layout.js';
import { callIdOf } from './tools.js';

const VENDOR_KEYS = ['OPENAI_API_KEY', 'CODEX_API_KEY', 'CODEX_ACCESS_TOKEN'];

/** What an outer Codex tells its commands about itself, and what would send calls to another executor. */
const OUTER_SESSION = /^CODEX_(THREAD_ID|SESSION_ID|TOOL_CALL_ID|SANDBOX\w*|EXEC_SERVER_\w+)$/;

/** The variables from which Codex may take a key to a model, with the user's `config`. */
export function listKeyVariables(config: Fields): string[] {
  const ofProviders = Object.values(asFields(config.model_providers))
    .map(asFields)
    .flatMap((provider) => [provider.env_key, ...Object.values(asFields(provider.env_http_headers))]);
  return [...new Set([...VENDOR_KEYS, ...ofProviders.flatMap((name) => asText(name) ?? [])])];
}

export function withoutProviderKeys(env: Environment, config: Fields): Environment {
  const keys = listKeyVariables(config);
  return omit(env, (name) => keys.includes(name));
}

export function withoutOuterSession(env: Environment): Environment {
  return omit(withoutJobFiles(env), (name) => OUTER_SESSION.test(name));
}

/**
 * The executor filters the environment of an MCP server, and that of a command if the user's settings say so. But
 * without the run's marks a process could outlive it, and without the sandbox's variables it would reach no host.
 */
export function withRunVariables(start: Fields, { processes, sandbox }: AgentHost): Fields {
  const marks = callIdOf(start) === undefined ? processes.helperMarks : processes.marks;
  return { ...start, env: { ...sandbox?.variables(), ...asFields(start.env), ...marks } };
}
