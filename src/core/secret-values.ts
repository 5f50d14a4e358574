// Tells a secret from a setting, by its name and its value.
import type { Environment } from './layout.js';
import { holdsToken, listPrivateKeys, maskShapes, PRIVATE_KEY_START } from './mask-shapes.js';

export interface Secret {
  value: string;
  /** Its variable or key. Empty where it has none. */
  name: string;
  /** The absolute path of the file that holds it. The value of a variable has none. */
  file?: string;
  /** Every secret is masked, but only a certain one stops work. The others may be public, or be written by chance. */
  isCertain: boolean;
}

/**
 * Which values count. `named` takes those whose name or format shows a secret. `generated` adds those that look random,
 * for a `.env` file. `any` adds all that are no setting, for a file that exists to hold secrets.
 */
export type Breadth = 'named' | 'generated' | 'any';

type Standing = 'certain' | 'possible' | undefined;

export const SHORTEST_SECRET = 4;
const SHORTEST_LONG_SECRET = 8;

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const SECRET_NAME =
  /SECRET|PASS(?:W(?:OR)?D|PHRASE|CODE)|CREDENTIAL|WEBHOOK|(?:TOKEN|(?:API|ACCESS|PRIVATE|MASTER)KEY|(?:SSH|DB|PG)(?:PASS|PWD?)|_PWD|(?:^|_)(?:KEY|PASS|PW|PAT|AUTH|DSN|COOKIE|SALT))S?(?:_|$)/i;
const SETTING_NAME = /_(?:FILE|PATH|DIR|SOCK|HELPER|NAME|TYPE|MODE|METHOD|MS)$/i;

const PASSWORD = 'PASS(?:W(?:OR)?D|PHRASE|CODE)|(?:^|_|SSH|DB|PG)(?:PASS|PW)|(?:_|SSH|DB|PG)PWD';
const KEY = `${anyOf('API ACCESS PRIVATE MASTER SECRET SIGNING ENCRYPTION JWT HMAC LICEN[CS]E')}_?KEY`;
const STAGE = `(?:_?\\d+|_${anyOf('PROD PRODUCTION STAGING LIVE DEV TEST LOCAL OLD NEW')})?`;
const NAMES_PASSWORD = new RegExp(`(?:${PASSWORD})${STAGE}$`);
/** The value is the secret itself, as that of `DB_PASSWORD` is and that of `PASSWORD_HASHER` is not. */
const NAMES_SECRET = new RegExp(`(?:${PASSWORD}|${KEY}|SECRET|TOKEN|_PAT)${STAGE}$`);
/** The value may be a secret, or say where one is or what it is called, as with `S3_KEY` and `AUTH_COOKIE`. */
const MAY_NAME_SECRET = new RegExp(`(?:KEY|AUTH|CREDENTIAL|COOKIE|SALT|WEBHOOK|DSN)S?${STAGE}$`);
/** Other words may follow to say whose it is, as in `DB_PASSWORD_ADMIN`. */
const MENTIONS_SECRET = new RegExp(`(?:${PASSWORD}|${KEY}|SECRET|TOKEN|_PAT)S?(?:_|$)`);
const NAMES_ADDRESS = /(?:^|_)(?:UR[LI]|ENDPOINT|CALLBACK|ORIGIN)S?$/;
const NAMES_SETTING = new RegExp(
  `(?:^|_)${anyOf(`FILE PATH DIR SOCK HELPER NAME TYPE MODE METHOD MS ID ADDRESS USER USERNAME LOGIN EMAIL HOST HOSTNAME
    DOMAIN PORT REGION ZONE BUCKET DATABASE SCHEMA ENV ENVIRONMENT LEVEL PROVIDER STRATEGY DRIVER BACKEND ENGINE HASHER
    ALGORITHM ALG HEADER PREFIX SCOPES? AUDIENCE ISSUER REALM EXPIRY EXPIRES_IN EXPIRES_AT TTL LIFETIME TIMEOUT MODEL
    FORMAT LOCALE TIMEZONE DESCRIPTION COMMENT ENCODING CHARSET MECHANISM ALGO CIPHER CURVE DIGEST SCHEME PROTOCOL
    POLICY PATTERN REGEX LENGTH SIZE ROUNDS FIELD PARAM COLUMN TABLE CLASS STORE STORAGE LOCATION ROUTE SUFFIX ALIAS`)}$`,
);
const NAMES_REVISION = /(?:^|_)(?:SHA|COMMIT|REVISION|VERSION|RELEASE)$/;
/** Build tools send these to every browser. */
const NAMES_BUNDLED = /^(?:VITE|REACT_APP|VUE_APP|NG_APP|GATSBY|STORYBOOK)_(?!.*(?:SECRET|PASS))/;
const NAMES_PUBLIC = /(?:^|_)(?:PUBLIC|PUBLISHABLE|ANON)_|_DSN$/;

const COMMON_WORD = anyOf(`true false null none undefined enabled disabled required optional default localhost
  development production staging testing test local demo example sample dummy password passwd pass secret token admin
  root user guest postgres mysql mariadb mongo redis rabbitmq minioadmin change[-_]?(?:me|it|this) placeholder todo`);
/** An ordinary word, a value that is still to be filled in, a reference to another, or a path. */
const PLAIN_VALUES = [
  new RegExp(`^${COMMON_WORD}$`, 'i'),
  /^(?:your|replace|insert|enter)[-_ ][a-z_ -]+$|^[a-z_-]+[-_]here$|^<[\w -]+>$|^(.)\1+$|^1234\d{0,6}$/i,
  /^\$(?:\{.*\}|\(.*\)|[A-Z_][A-Z\d_]*)$|^\{\{.*\}\}$/,
  /^(?:~|\.{0,2})\/[a-zA-Z.][a-z\d._-]*(?:\/[\w. -]*)*$/,
];
/** Whoever writes a test or an example makes up these too. */
const GUESSABLE = new RegExp(
  `^(?:${COMMON_WORD}[-_]?(?:1|12|123|1234|12345)!?|${anyOf('test dev local dummy fake my example demo')}[-_]?${anyOf('secret password pass token (?:api|secret)?[-_]?key')})$`,
  'i',
);
const QUANTITY = /^v?\d[\d.]{0,8}[a-z]{0,2}$/i;
const REVISION = /^v?\d+(?:[.-]\w+)+$|^(?:latest|stable|(?:aws)?current)$/i;
const FILE_PATH = /^(?:[\w.-]+\/)+[\w.-]+\.[a-z][a-z\d]{1,4}$|^[\w.-]+\.(?:json|ya?ml|pem|key|p12|jks|csv|txt)$/;
/** A word or two, as in `created_at`. */
const PLAIN_NAME = /^(?!.*(?:secret|pass))[A-Za-z][a-z]{0,11}(?:[_.-][a-z]{1,12}|[A-Z][a-z]{1,11})?$/;
/** A name with a number, as in `session_v2`. */
const NUMBERED_NAME = /^(?!.*(?:secret|pass))(?:[a-z]+[_:/-])+[a-z]{0,2}\d+$/;
/** Services give their objects such ids, and code names them. */
const OBJECT_ID = /^(?:price|prod|plan|acct|cus|org|proj|asst|pk_live|pk_test)[_-][A-Za-z\d]+$/;
/** Of the well-known tokens, only Google's keys and JSON Web Tokens are ever meant for a browser. */
const BROWSER_TOKEN = /^(?:AIza|eyJ)/;
const SWITCH_VALUE = /^[a-z_]{1,12}$/;
const PIN = /^\d{6,}$/;
const ADDRESS = /^[a-z][a-z\d+.-]*:\/\/|^(?:[\w.+-]+@)?[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}(?::\d+)?$/;
const PASSWORD_IN_VALUE = /:\/\/[^\s:/@]*:([^\s/@]+)@|\b(?:password|pwd|accountkey)=([^\s;&]+)/i;
const KEY_LINE = /[A-Za-z\d+/=]{32,}/g;
/** The first line of every key that OpenSSH writes. */
const SHARED_KEY_LINE = /^b3BlbnNzaC1rZXktdjE/;
/** An agent may show this much of the end of its key when it asks whether to use it. */
const SHOWN_KEY_END = 20;

export function isShort(value: string): boolean {
  return value.length < SHORTEST_LONG_SECRET;
}

/** By its name, or by a value such as a token or an address with a password. */
export function looksSecret(name: string, value: string): boolean {
  return (SECRET_NAME.test(name) && !SETTING_NAME.test(name)) || maskShapes(value) !== value;
}

/** Whether a value is a token, or has a long run of mixed letters and digits, as keys have and settings have not. */
export function looksGenerated(value: string): boolean {
  return holdsToken(value) || (/^[\w+/=.-]+$/.test(value) && hasRandomRun(value));
}

export function findSecretsIn(env: Environment): Secret[] {
  return Object.entries(env).flatMap(([name, value = '']) => {
    const secrets = findSecrets(name, value, 'named');
    const hasShownEnd = name === 'ANTHROPIC_API_KEY' && secrets.length > 0;
    return hasShownEnd ? [...secrets, { name, value: value.slice(-SHOWN_KEY_END), isCertain: false }] : secrets;
  });
}

/** The value itself if it is a secret, the password in it, or each line of the private key that it holds. */
export function findSecrets(name: string, text: string, breadth: Breadth): Secret[] {
  const value = text.trim();
  const keyLines = listKeyLines(value);
  if (keyLines.length > 0) return keyLines.map((line) => ({ name, value: line, isCertain: true }));
  const [, inAddress, inSettings] = PASSWORD_IN_VALUE.exec(value) ?? [];
  const password = inAddress ?? inSettings ?? '';
  const found: [string, Standing][] = [
    [value, judge(toWords(name), value, breadth)],
    ...[...new Set([password, decodePercents(password)])].map((each): [string, Standing] => [
      each,
      judge('PASSWORD', each, breadth),
    ]),
  ];
  return found.flatMap(([each, standing]) =>
    standing ? { name, value: each, isCertain: standing === 'certain' } : [],
  );
}

function judge(words: string, value: string, breadth: Breadth): Standing {
  if (value.length < SHORTEST_SECRET) return undefined;
  if (NAMES_REVISION.test(words)) return judgeRevision(words.replace(NAMES_REVISION, ''), value, breadth);
  if (PLAIN_VALUES.some((shape) => shape.test(value))) return undefined;
  if (QUANTITY.test(value) && !(PIN.test(value) && NAMES_PASSWORD.test(words))) return undefined;
  const certain = isPublic(words, value) || GUESSABLE.test(value) ? 'possible' : 'certain';
  // Other programs have switches with such names, as in `use_token: always`.
  const mayBeSwitch = breadth === 'named' && SWITCH_VALUE.test(value) && !NAMES_PASSWORD.test(words);
  if (holdsToken(value) || (NAMES_SECRET.test(words) && !mayBeSwitch)) return certain;
  if (isShort(value)) return undefined;

  const hasSecretName = SECRET_NAME.test(words);
  if (looksGenerated(value) && (hasSecretName || breadth !== 'named')) {
    return NAMES_SETTING.test(words) ? 'possible' : certain;
  }
  if (NAMES_SETTING.test(words)) return undefined;
  if (ADDRESS.test(value) || NAMES_ADDRESS.test(words)) {
    if (hasSecretName && hasRandomRun(value)) return certain;
    return /WEBHOOK|SECRET/.test(words) ? 'possible' : undefined;
  }
  const unnamed = breadth === 'any' && !/\s/.test(value) ? 'possible' : undefined;
  if (!hasSecretName) return unnamed;
  const isMixed = /^(?=.*\d)(?=.*[a-z])\S+$/i.test(value);
  if (MENTIONS_SECRET.test(words)) return isMixed && !FILE_PATH.test(value) ? certain : 'possible';
  if (FILE_PATH.test(value) || (PLAIN_NAME.test(value) && !words.endsWith('SALT'))) return unnamed;
  return isMixed && MAY_NAME_SECRET.test(words) && !NUMBERED_NAME.test(value) ? certain : 'possible';
}

/** A commit's id looks random and is no secret, but `KEYSTORE_PASSWORD_RELEASE` holds a password. */
function judgeRevision(stem: string, value: string, breadth: Breadth): Standing {
  const namesSecret = NAMES_SECRET.test(stem) || /KEY$|PASSWORD/.test(stem);
  return holdsToken(value) || (namesSecret && !REVISION.test(value)) ? judge(stem, value, breadth) : undefined;
}

function isPublic(words: string, value: string): boolean {
  if (NAMES_PUBLIC.test(words) || (OBJECT_ID.test(value) && !NAMES_SECRET.test(words))) return true;
  return NAMES_BUNDLED.test(words) && (!holdsToken(value) || BROWSER_TOKEN.test(value));
}

/** `db.apiKey` becomes `DB_API_KEY`. */
function toWords(name: string): string {
  return name
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, '_')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toUpperCase();
}

/** An address holds a password's punctuation encoded. */
function decodePercents(text: string): string {
  return text.replace(/%([2-7][\da-f])/gi, (_escape, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

function hasRandomRun(value: string): boolean {
  const runs = value.startsWith('/') ? [] : (value.match(/[A-Za-z\d+]{16,}/g) ?? []);
  return runs.some((run) => /[A-Za-z]\d+[A-Za-z]/.test(run));
}

function listKeyLines(value: string): string[] {
  if (!PRIVATE_KEY_START.test(value)) return [];
  const lines = listPrivateKeys(value).flatMap((key) => key.replace(/\\[rn]/g, ' ').match(KEY_LINE) ?? []);
  return lines.filter((line) => !SHARED_KEY_LINE.test(line));
}
