// Reads the names and values in a file of secrets. A file with a mistake in it still gives all that can be read.
import { basename } from 'node:path';
import { parse as parseEnv } from 'dotenv';
import { type ParseError, parse as parseJson } from 'jsonc-parser';
import { isMap, isScalar, isSeq, parseAllDocuments } from 'yaml';
import { listPrivateKeys } from '../core/mask-shapes.js';
import { parseToml } from '../system/toml.js';

export type Entry = [name: string, value: string];

interface Parsed {
  data: unknown;
  isWhole: boolean;
}

/** Stands for a `#` while dotenv reads a line. It is a private-use character, which no secret holds. */
const HASH_STAND_IN = '\ue000';
/** A line up to the end of its quoted value. */
const QUOTED = /^([^=#]*=\s*(?:"(?:\\.|[^"\\])*"|'[^']*')).*/;
/** A file such as Rails's `master.key` holds one value and no name. */
const BARE_VALUE = /^(?![\w.-]+=[^=]|[{["'#])\S+$/;

/** What dotenv does not read. Each gives a name and a value. */
const OTHER_LINES = [
  // .npmrc
  /^\/\/\S+:(\w+)\s*=\s*["']?([^\s"']+)/gm,
  // .netrc
  /^[ \t]*(?:(?:machine|login|account) \S+ +|default +)*(password) +"?([^\s"=:]\S*?)"?[ \t]*$/gm,
  // .git-credentials
  /^()(https?:\/\/\S+@\S+)$/gm,
  // XML
  /<([\w.-]{1,80})>([^<\n]+)<\/\1>/g,
  // A line of broken JSON or of source code.
  /["']?([\w.-]{1,80})["']?[ \t]{0,40}(?::|=>|=)[ \t]*["']([^"'\n]+)["']/g,
];
const PGPASS_LINE = /^(?:[^:\n#]*:){4}(.+)$/gm;

export function readEntries(path: string, text: string): Entry[] {
  const parsed = parse(basename(path), text);
  const entries = parsed ? entriesIn(parsed.data, []) : [];
  return parsed?.isWhole ? entries : [...entries, ...readLines(basename(path), text)];
}

function parse(name: string, text: string): Parsed | undefined {
  if (/\.toml$/i.test(name)) {
    const data = parseToml(text);
    return { data, isWhole: data !== undefined };
  }
  if (/\.ya?ml$/i.test(name)) {
    // With this schema a value such as `0012345` stays as it is written.
    const documents = parseAllDocuments(text, { schema: 'failsafe', logLevel: 'silent' });
    const isWhole = documents.every(({ errors, contents }) => errors.length === 0 && !isScalar(contents));
    return { data: documents.map(({ contents }) => fromYaml(contents)), isWhole };
  }
  if (!/\.json[c5]?$/i.test(name) && !text.trimStart().startsWith('{')) return undefined;
  const errors: ParseError[] = [];
  const data: unknown = parseJson(text, errors, { allowTrailingComma: true });
  return { data, isWhole: errors.length === 0 };
}

/** The library's own conversion throws for a broken alias. An alias only repeats a value, so it is passed over. */
function fromYaml(node: unknown): unknown {
  if (isScalar(node)) return node.value;
  if (isSeq(node)) return node.items.map(fromYaml);
  if (!isMap(node)) return undefined;
  return Object.fromEntries(node.items.map(({ key, value }) => [String(fromYaml(key)), fromYaml(value)]));
}

/** A value is named by its key and the one above, as in `tokens.github`, or by the `name` beside it. */
function entriesIn(data: unknown, keys: string[]): Entry[] {
  if (['string', 'number', 'bigint'].includes(typeof data)) return [[keys.slice(-2).join('.'), String(data)]];
  if (Array.isArray(data)) return data.flatMap((item) => entriesIn(item, keys));
  const fields = new Map<string, unknown>(typeof data === 'object' && data !== null ? Object.entries(data) : []);
  const label = fields.get('name');
  return [...fields].flatMap(([key, value]) =>
    entriesIn(value, key === 'value' && typeof label === 'string' ? [label] : [...keys, key]),
  );
}

function readLines(name: string, text: string): Entry[] {
  const keys = listPrivateKeys(text).map((key): Entry => ['', key]);
  // A certificate is public, and its lines would pass for assignments.
  if (text.trimStart().startsWith('-----BEGIN ')) return keys;
  if (name === '.pgpass') return [...text.matchAll(PGPASS_LINE)].map(([, value = '']) => ['password', value]);
  const others = OTHER_LINES.flatMap((form) => [...text.matchAll(form)]);
  return [
    ...keys,
    ...(BARE_VALUE.test(text.trim()) ? [[name, text] satisfies Entry] : []),
    ...assignmentsIn(text).flatMap(([key, value]) => spellingsOf(value).map((each): Entry => [key, each])),
    ...others.map(([, key = '', value = '']): Entry => [key, value]),
  ];
}

/**
 * dotenv keeps only the last value of a name, and ends a value at any `#`, where a shell goes on to the next space.
 * It also keeps the quotes if a command follows them. So each line is read once more alone, as a shell would read it.
 * A value that is commented out is still a secret.
 */
function assignmentsIn(text: string): Entry[] {
  const lines = text.split('\n').map((line) =>
    line
      .replace(/^\s*#+\s*(?=(?:export )?\w+=)/, '')
      .replace(QUOTED, '$1')
      .replace(/(?<=\S)#/g, HASH_STAND_IN),
  );
  return [text, ...lines]
    .flatMap((part) => Object.entries(parseEnv(part)))
    .map(([name, value]) => [name, value.replaceAll(HASH_STAND_IN, '#')]);
}

/** A value can reach a log as dotenv reads it, as the file spells it, or as a shell unescapes it. */
function spellingsOf(value: string): string[] {
  return [...new Set([value, value.replaceAll('\n', '\\n'), value.replace(/\\(["\\$])/g, '$1')])];
}
