import { DESTINATION_KINDS, type DestinationSetting, isWebAddress } from '../config/notify.js';
import { expandVariables, variablesIn } from '../config/variables.js';
import type { Environment } from '../core/layout.js';
import { NOTICE_KINDS, type Notice } from '../core/notice.js';
import { sha256 } from '../system/hash.js';
import { commandSender } from './command.js';
import type { Sender } from './sender.js';
import { slackSender } from './slack.js';
import { telegramSender } from './telegram.js';
import { webhookSender } from './webhook.js';

/** They hold no secret, and the agent cannot work without them. */
const ORDINARY_VARIABLE = /^(HOME|PATH|PWD|USER|LOGNAME|SHELL|TMPDIR|LANG|TERM|DISPLAY|HOSTNAME|XDG_\w+)$/;
/** Masking anything shorter would garble ordinary text. */
const MIN_SECRET_LENGTH = 8;

export interface Destination {
  /** The same for the same entry, whatever its place in the list or the environment. It reveals no secret. */
  id: string;
  label: string;
  on: readonly Notice['kind'][];
  /** Its errors hold no secret. */
  send: Sender;
}

export interface ResolvedDestinations {
  destinations: Destination[];
  /** To be masked in all that is stored or sent. */
  secrets: string[];
  /** To be kept from the agent and the checks. */
  variables: string[];
  warnings: string[];
}

/**
 * An entry that cannot be used, for want of a variable, stops nothing: it gives a warning, and its notices wait in the
 * outbox for a process that has the variable.
 */
export function resolveDestinations(settings: DestinationSetting[], env: Environment): ResolvedDestinations {
  const destinations = new Map<string, Destination>();
  const warnings: string[] = [];
  const secrets = [...new Set(settings.flatMap((setting) => secretsOf(setting, env)))];
  for (const [index, setting] of settings.entries()) {
    const kind = DESTINATION_KINDS.find((name) => setting[name] !== undefined);
    const id = sha256(JSON.stringify([kind, textsOf(setting)])).slice(0, 16);
    const label = `${kind} (notify[${index}])`;
    const error = findProblem(setting, env);
    if (error) warnings.push(`${label} cannot be notified: ${error}`);
    const send: Sender = error ? async () => ({ error, unreachable: true }) : hiding(secrets, senderOf(setting, env));
    const on = [...(destinations.get(id)?.on ?? []), ...(setting.on ?? NOTICE_KINDS)];
    destinations.set(id, { id, label, on, send });
  }
  const variables = [...new Set(settings.flatMap(privateVariablesOf))];
  return { destinations: [...destinations.values()], secrets, variables, warnings };
}

function textsOf({ webhook, slack, telegram, command = [] }: DestinationSetting): string[] {
  const texts = [webhook, slack, telegram?.token, telegram?.chatId, telegram?.apiUrl, ...command];
  return texts.filter((text) => text !== undefined);
}

function privateVariablesOf(setting: DestinationSetting): string[] {
  return textsOf(setting)
    .flatMap(variablesIn)
    .filter((name) => !ORDINARY_VARIABLE.test(name));
}

function secretsOf(setting: DestinationSetting, env: Environment): string[] {
  const { webhook, slack, telegram, command = [] } = setting;
  const written = [webhook, slack, telegram?.token, ...command.filter(isWebAddress)];
  return [
    ...written.map((text = '') => expandVariables(text, env)).filter((text) => variablesIn(text).length === 0),
    ...privateVariablesOf(setting).map((name) => env[name]?.trim() ?? ''),
  ].filter((secret) => secret.length >= MIN_SECRET_LENGTH);
}

function findProblem(setting: DestinationSetting, env: Environment): string | undefined {
  const unset = textsOf(setting)
    .flatMap(variablesIn)
    .find((name) => !env[name]?.trim());
  if (unset) return `the variable ${unset} is not set`;
  const address = setting.webhook ?? setting.slack ?? setting.telegram?.apiUrl;
  return address && !isWebAddress(expandVariables(address, env)) ? 'its address is not an http(s) address' : undefined;
}

function senderOf({ webhook, slack, telegram, command = [] }: DestinationSetting, env: Environment): Sender {
  const expand = (text: string): string => expandVariables(text, env);
  if (webhook) return webhookSender(expand(webhook));
  if (slack) return slackSender(expand(slack));
  if (!telegram) return commandSender(command.map(expand));
  return telegramSender(expand(telegram.token), expand(telegram.chatId), telegram.apiUrl && expand(telegram.apiUrl));
}

/** A service's own words may repeat what it was sent. */
function hiding(secrets: string[], send: Sender): Sender {
  return async (attempt) => {
    const fault = await send(attempt);
    return fault && { ...fault, error: secrets.reduce((text, secret) => text.replaceAll(secret, '***'), fault.error) };
  };
}
