import { join } from 'node:path';
import { UsageError } from '../core/errors.js';
import { asFields, asText, type Fields } from '../core/fields.js';
import type { Environment } from '../core/layout.js';
import type { Settings } from '../core/settings.js';
import { readFields } from '../system/read-fields.js';
import { codexHome } from './settings.js';

export interface SignIn {
  /** Who pays, in words. */
  payer: string;
  /** False if nothing was found with which Codex could reach a model. */
  isFound: boolean;
  /** Set if the key in this variable is to be lent to Codex, whose server does not read it by itself. */
  keyVariable?: string;
}

const KEY_VARIABLES = ['CODEX_API_KEY', 'OPENAI_API_KEY'];

/** `OPENAI_API_KEY` comes after a stored sign-in, since many people have set it for other programs. */
export function findSignIn(auth: Settings['auth'], config: Fields, env: Environment): SignIn {
  const provider = findOwnProvider(config, env);
  if (provider) return provider;
  const stored = findStoredSignIn(config, env);
  const keyVariable = auth === 'subscription' ? undefined : KEY_VARIABLES.find((name) => env[name]);
  if (keyVariable && (!stored || auth === 'key' || keyVariable === 'CODEX_API_KEY')) {
    return { payer: `the API key in ${keyVariable}`, isFound: true, keyVariable };
  }
  if (auth && stored?.method && stored.method !== auth) {
    const cure = auth === 'key' ? 'Set OPENAI_API_KEY' : 'Run `codex login`';
    throw new UsageError(`--auth ${auth} does not go with Codex here: ${stored.payer} would pay. ${cure}.`);
  }
  return { payer: stored?.payer ?? 'no sign-in was found', isFound: stored !== undefined };
}

function findOwnProvider(config: Fields, env: Environment): SignIn | undefined {
  const name = asText(config.model_provider) ?? 'openai';
  const provider = asFields(asFields(config.model_providers)[name]);
  if (name === 'openai' || provider.requires_openai_auth === true) return undefined;
  const variable = asText(provider.env_key);
  if (variable !== undefined && !env[variable]) return { payer: `${variable} is not set`, isFound: false };
  return { payer: 'the provider that Codex is set up with', isFound: true };
}

function findStoredSignIn(config: Fields, env: Environment): { payer: string; method?: Settings['auth'] } | undefined {
  const stored = readFields(join(codexHome(env), 'auth.json'));
  if (stored.tokens) return { payer: 'your ChatGPT subscription', method: 'subscription' };
  if (stored.OPENAI_API_KEY) return { payer: 'the API key that Codex has stored', method: 'key' };
  const isElsewhere = config.cli_auth_credentials_store === 'keyring' || config.cli_auth_credentials_store === 'auto';
  const isUnknown = isElsewhere || Boolean(env.CODEX_ACCESS_TOKEN) || Object.keys(stored).length > 0;
  return isUnknown ? { payer: 'the account that Codex is signed in with' } : undefined;
}
