import type { Environment } from './layout.js';
import { escapeRegExp } from './pattern.js';

/** Returns the text with its secrets replaced. */
export type Mask = (text: string) => string;

export const MASKED = '[masked]';

export const PRIVATE_KEY_START = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/;

const SHORTEST_SECRET = 8;
const SECRET_NAME =
  /SECRET|PASS(?:W(?:OR)?D|PHRASE|CODE)|CREDENTIAL|WEBHOOK|(?:TOKEN|(?:API|ACCESS|PRIVATE|MASTER)KEY|(?:SSH|DB|PG)(?:PASS|PWD?)|_PWD|(?:^|_)(?:KEY|PASS|PW|PAT|AUTH|DSN|COOKIE|SALT))S?(?:_|$)/i;
const SETTING_NAME = /_(?:FILE|PATH|DIR|SOCK|HELPER|NAME|TYPE|MODE|METHOD|MS)$/i;
const PLAIN_VALUE =
  /^(?:disabled|required|optional|undefined|password|postgres|changeme|localhost|development|production|\d{1,9}|(?:~|\.{0,2})\/[a-zA-Z.][a-z\d._-]*(?:\/[\w. -]*)*)$/;

const PASSWORD_IN_VALUE = /:\/\/[^\s:/@]*:([^\s/@]+)@|\b(?:password|pwd|accountkey)=([^\s;&]+)/i;

// Each shape starts with fixed text, and what can still fail after it is bounded, so time is linear.
const TOKEN_SHAPES = [
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}/,
  /sk-[A-Za-z\d]{32,}/,
  /[sr]k_(?:live|test)_[A-Za-z\d]{16,}/,
  /gh[pousr]_[A-Za-z\d]{30,}/,
  /github_pat_\w{30,}/,
  /gl(?:pat|rt|dt|ptt|cbt)-[\w-]{20,}(?:\.[\w-]+)*/,
  /x(?:ox[abeprs]|app)-[\w-]{10,}/,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/-]{16,}/,
  /discord(?:app)?\.com\/api\/webhooks\/[\w/-]{16,}/,
  /(?:bot)?\d{6,12}:AA[\w-]{30,}/,
  /A[KS]IA[A-Z\d]{16}\b/,
  /(?:npm|hf)_[A-Za-z\d]{30,}/,
  /pypi-AgE[\w-]{30,}/,
  /AIza[\w-]{35,}/,
  /(?:ya29\.|GOCSPX-)[\w-]{20,}/,
  /eyJ(?<!-eyJ)[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/,
];
// A token may follow a colour code or a written-out `\n`, both of which end in a letter.
const TOKEN_START = String.raw`(?:\b|(?<=\[[\d;]{0,20}[A-Za-z]|\\[nrt]))`;
const TOKEN = new RegExp(`${TOKEN_START}(?:${TOKEN_SHAPES.map(({ source }) => source).join('|')})`, 'g');
// Only what looks like a key's body is taken, so that a stray header cannot hide the text after it.
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:\s|\\[rn]){0,200}(?:(?:Proc-Type|DEK-Info): [\w,-]+|[A-Za-z\d+/=]{16,})){0,400}(?:(?:[\sA-Za-z\d+/=]|\\[rn]){0,40}-----END [A-Z ]{0,30}-----)?/g;
// The first group stays, so that a reader can tell what was there.
const LABELLED_SECRETS = [
  /(:\/\/[^\s:/@]{0,128}:)[^\s/@$][^\s/@]{0,255}(?=@)/g,
  /(authorization["']?: ?["']?(?:bearer|basic|token) )[\w.~+/=-]{12,}/gi,
  /(aws_secret_access_key["']? ?[=:] ?["']?)[\w/+]{40}/gi,
];

/** Masks the values of secret-looking variables, `moreSecrets`, and well-known token shapes. */
export function createMask(env: Environment, moreSecrets: string[] = []): Mask {
  const values = findSecretValues(env);
  // Claude Code shows the end of its key when it asks whether to use it.
  const keyEnds = values.filter((value) => value === env.ANTHROPIC_API_KEY).map((key) => key.slice(-20));
  const secrets = [...values, ...keyEnds, ...moreSecrets.filter((secret) => secret.length >= 4)];
  // Longest first, since one secret may contain another.
  const literals = [...new Set(secrets.flatMap(listSpellings))].sort((a, b) => b.length - a.length);
  const known = literals.length > 0 ? new RegExp(literals.map(escapeRegExp).join('|'), 'g') : undefined;
  return (text) => maskShapes(known ? text.replace(known, MASKED) : text);
}

/** By its name, or by a value such as a token or an address with a password. */
export function looksSecret(name: string, value: string): boolean {
  return (SECRET_NAME.test(name) && !SETTING_NAME.test(name)) || maskShapes(value) !== value;
}

/** Masks every string in JSON-like data, keys included, and leaves the original as it is. */
export function maskValue<T>(value: T, mask: Mask): T {
  if (typeof value === 'string') return mask(value) as T;
  if (Array.isArray(value)) return value.map((item) => maskValue(item, mask)) as T;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), maskValue(item, mask)])) as T;
}

function maskShapes(text: string): string {
  const unlabelled = text.replace(PRIVATE_KEY, MASKED).replace(TOKEN, MASKED);
  return LABELLED_SECRETS.reduce((rest, shape) => rest.replace(shape, `$1${MASKED}`), unlabelled);
}

/** The values of secret-looking variables, and the passwords in addresses and connection strings. */
export function findSecretValues(env: Environment): string[] {
  return Object.entries(env)
    .flatMap(([name, value = '']) => {
      const [, inAddress, inSettings] = PASSWORD_IN_VALUE.exec(value) ?? [];
      return [SECRET_NAME.test(name) && !SETTING_NAME.test(name) ? value.trim() : '', inAddress ?? inSettings ?? ''];
    })
    .filter((value) => value.length >= SHORTEST_SECRET && !PLAIN_VALUE.test(value));
}

/** Whether a value has a long run of mixed letters and digits, as keys have and settings have not. */
export function looksGenerated(value: string): boolean {
  const runs = /^[\w+/=.-]+$/.test(value) && !value.startsWith('/') ? (value.match(/[A-Za-z\d+]{16,}/g) ?? []) : [];
  return runs.some((run) => /[A-Za-z]\d+[A-Za-z]/.test(run));
}

/** As it is, inside a JSON string, and line by line, because a terminal changes line ends. */
function listSpellings(secret: string): string[] {
  const lines = secret.split(/\r?\n/).map((line) => line.trim());
  return [secret, JSON.stringify(secret).slice(1, -1), ...lines.filter((line) => line.length >= 2 * SHORTEST_SECRET)];
}
