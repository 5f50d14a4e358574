import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../core/errors.js';
import { asFields, asList } from '../core/fields.js';
import type { Environment } from '../core/layout.js';
import { omit } from '../core/layout.js';
import type { Settings } from '../core/settings.js';
import { tolerate } from '../system/expected-errors.js';
import { sha256 } from '../system/hash.js';
import { usesCloud } from './environment.js';
import { configFolder } from './settings/files.js';
import { type UserSettings, variablesOf } from './settings/read.js';

const SHARED_ENTRIES = ['settings.json', 'CLAUDE.md', 'rules', 'agents', 'commands', 'skills', 'plugins'];

export interface Account {
  method: 'key' | 'subscription' | 'other' | 'none';
  /** Who pays, in words. */
  payer: string;
  /** Variables that Claude Code must not see, because they would pay instead. */
  withheld: string[];
  /** The same for the `apiKeyHelper` setting. */
  withholdsHelper: boolean;
  /** The user's own configuration would stop the run, or overrule `--auth`. */
  needsPrivateConfig: boolean;
}

type Payment = Pick<Account, 'method' | 'payer'>;

export function chooseAccount(auth: Settings['auth'], settings: UserSettings): Account {
  const { env, state, merged, managed } = settings;
  const key = env.ANTHROPIC_API_KEY;
  const wasAnswered = (answer: string): boolean =>
    asList(asFields(state.customApiKeyResponses)[answer]).includes(key?.slice(-20));
  const hasSubscription =
    Boolean(env.CLAUDE_CODE_OAUTH_TOKEN || state.oauthAccount) || existsSync(credentialsFile(env));
  const usesKey = Boolean(key) && (auth ? auth === 'key' : !hasSubscription || wasAnswered('approved'));
  const isNamed = auth === 'key' ? usesKey : auth === 'subscription' && hasSubscription;

  const unused = [
    usesKey ? 'CLAUDE_CODE_OAUTH_TOKEN' : 'ANTHROPIC_API_KEY',
    ...(isNamed ? ['ANTHROPIC_AUTH_TOKEN'] : []),
  ];
  const withheld = unused.filter((name) => variablesOf(managed)[name] === undefined);
  const withholdsHelper = isNamed && Boolean(merged.apiKeyHelper) && !managed.apiKeyHelper;
  const outranking = findPayment(
    omit(env, (name) => withheld.includes(name)),
    Boolean(merged.apiKeyHelper) && !withholdsHelper,
  );
  if (auth === 'key' && !outranking) throw new UsageError('--auth key needs ANTHROPIC_API_KEY, which is not set');
  const payment = outranking ?? findSignIn(hasSubscription, Boolean(state.primaryApiKey) && !isNamed);
  const isKeyRejected = usesKey && wasAnswered('rejected');
  return {
    ...payment,
    withheld,
    withholdsHelper,
    needsPrivateConfig: state.hasCompletedOnboarding !== true || isKeyRejected,
  };
}

/** What Claude Code prefers to a sign-in, in its own order. */
function findPayment(env: Environment, hasHelper: boolean): Payment | undefined {
  if (usesCloud(env)) return { method: 'other', payer: 'the provider that Claude Code is set up with' };
  if (env.ANTHROPIC_AUTH_TOKEN) return { method: 'other', payer: 'the token in ANTHROPIC_AUTH_TOKEN' };
  if (env.ANTHROPIC_API_KEY) return { method: 'key', payer: 'the API key in ANTHROPIC_API_KEY' };
  return hasHelper ? { method: 'other', payer: "the key from Claude Code's apiKeyHelper" } : undefined;
}

function findSignIn(hasSubscription: boolean, hasConsoleKey: boolean): Payment {
  if (hasConsoleKey) return { method: 'other', payer: 'the provider that Claude Code is set up with' };
  if (hasSubscription) return { method: 'subscription', payer: 'your Claude subscription' };
  return { method: 'none', payer: 'no sign-in was found' };
}

/** For when a cloud or a managed setting outranks the payer that `--auth` names. */
export function findOverruledAuth(auth: Settings['auth'], { method, payer }: Account): string | undefined {
  const isOverruled = auth === 'subscription' && (method === 'other' || method === 'key');
  return isOverruled ? `--auth subscription has no effect here: ${payer} pays.` : undefined;
}

/** Leaves Claude Code one way to pay, and a configuration with which it starts. */
export function accountEnvironment(account: Account, env: Environment, stateFolder: string): Environment {
  return {
    ...omit(env, (name) => account.withheld.includes(name)),
    ...(account.needsPrivateConfig && {
      CLAUDE_CONFIG_DIR: seedPrivateConfig(configFolder(env), stateFolder),
      // A refresh spends the old token, so the new one must be saved where the user's own Claude Code reads it.
      CLAUDE_SECURESTORAGE_CONFIG_DIR: signInFolder(env),
    }),
  };
}

/** Empty for the default. To name that folder would select another keychain item on macOS. */
function signInFolder(env: Environment): string {
  return env.CLAUDE_SECURESTORAGE_CONFIG_DIR ?? env.CLAUDE_CONFIG_DIR ?? '';
}

/** Where Claude Code keeps a sign-in on a machine without a keychain. */
export function credentialsFile(env: Environment): string {
  return join(configFolder({ ...env, CLAUDE_CONFIG_DIR: signInFolder(env) }), '.credentials.json');
}

export function privateConfigFolder(original: string, stateFolder: string): string {
  return join(stateFolder, 'claude', sha256(original).slice(0, 8));
}

/** First-run onboarding needs a person. This folder skips it, and links to whatever the user has set up. */
function seedPrivateConfig(original: string, stateFolder: string): string {
  const folder = privateConfigFolder(original, stateFolder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const onboarded = JSON.stringify({ hasCompletedOnboarding: true });
  tolerate(['EEXIST'], () => writeFileSync(join(folder, '.claude.json'), onboarded, { flag: 'wx', mode: 0o600 }));
  for (const name of SHARED_ENTRIES.filter((entry) => existsSync(join(original, entry)))) {
    tolerate(['EEXIST'], () => symlinkSync(join(original, name), join(folder, name)));
  }
  return folder;
}
