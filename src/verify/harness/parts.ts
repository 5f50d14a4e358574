// Files that hold both code and harness, such as package.json with its dependencies and its scripts.
import { isDeepStrictEqual } from 'node:util';
import { asFields, type Fields, parseObject } from '../../core/fields.js';
import { decodeForeignText } from '../../system/decode-text.js';
import { formatToml, parseToml } from '../../system/toml.js';
import { findChangedTasks } from '../test-scripts.js';

interface Versions {
  path: string;
  /** The version to take the code from, and the one to take the harness from. */
  code: string;
  harness: string;
  checks: string[];
}

/** Where the harness is the same in both, it gives `code` unchanged. */
type Mix = (versions: Versions) => string;

const PACKAGE_KEYS = [
  'scripts',
  'jest',
  'mocha',
  'ava',
  'tap',
  'c8',
  'nyc',
  'xo',
  'eslintConfig',
  'prettier',
  'wireit',
];
const PYTHON_TOOLS = ['pytest', 'mypy', 'ruff', 'flake8', 'pylint', 'pyright', 'coverage', 'tox', 'poe', 'hatch.envs'];
const PYTHON_SECTION = new RegExp(String.raw`^\[(?:tool:)?(?:${PYTHON_TOOLS.join('|')})\b`);

interface Format {
  /** Undefined for text with a syntax error. */
  parse(text: string): Fields | undefined;
  print(document: Fields): string;
}

const JSON_FORMAT: Format = { parse: parseObject, print: (document) => `${JSON.stringify(document, null, 2)}\n` };
const TOML_FORMAT: Format = { parse: parseToml, print: formatToml };

const MIXES: [file: RegExp, mix: Mix][] = [
  [/(?:^|\/)(?:package|composer)\.json$/, mixKeys(JSON_FORMAT, PACKAGE_KEYS)],
  [/(?:^|\/)deno\.json$/, mixKeys(JSON_FORMAT, ['tasks', 'test', 'lint'])],
  [
    /(?:^|\/)pyproject\.toml$/,
    mixKeys(
      TOML_FORMAT,
      PYTHON_TOOLS.map((tool) => `tool.${tool}`),
    ),
  ],
  [/(?:^|\/)setup\.cfg$/, mixBlocks(sections(PYTHON_SECTION))],
  [/(?:^|\/)Cargo\.toml$/, mixKeys(TOML_FORMAT, ['test', 'lints', 'workspace.lints'])],
  [/\.rs$/, mixBlocks((text) => text.match(/^#\[cfg\(test\)\]\r?\n(?:#.*\n)*mod \w+ \{\r?\n[\s\S]*?^\}.*\n?/gm) ?? [])],
  [/(?:^|\/)(?:(?:GNU)?makefile|\.?justfile|Taskfile\.ya?ml)$/i, mixTasks],
  [/(?:^|\/)vite\.config\.\w+$/, wholeIfChanged(/\btest\s*:[\s\S]*/g)],
  [
    /(?:^|\/)pom\.xml$/,
    wholeIfChanged(
      /<artifactId>maven-(?:surefire|failsafe)-plugin[\s\S]*?<\/plugin>|<[\w.]*(?:skip|[tT]est)[\w.]*>.*/g,
    ),
  ],
  [/\.gradle(?:\.kts)?$/, wholeIfChanged(/^(?:tasks\..*[tT]est.*|test\s*)\{[\s\S]*?^\}|^(?:tasks\.)?test\..*/gm)],
  [/(?:^|\/)CMakeLists\.txt$/, wholeIfChanged(/\b(?:add_test|set_tests_properties|enable_testing)\s*\([^)]*\)/gi)],
];

export function findMix(path: string): Mix | undefined {
  return MIXES.find(([file]) => file.test(path))?.[1];
}

/** For harness that stands under certain keys, which may be dotted. */
function mixKeys({ parse, print }: Format, keys: string[]): Mix {
  return ({ code, harness }) => {
    const [ofCode, ofHarness] = [code, harness].map((text) => parse(decodeForeignText(Buffer.from(text))));
    if (!ofCode || !ofHarness) return code;
    const mixed = keys.reduce((document, key) => withValueOf(ofHarness, document, key.split('.')), ofCode);
    // A parser's tables may have no prototype, and would then differ from their copies. Clones all have one.
    const equalsMixed = (other: Fields): boolean => isDeepStrictEqual(structuredClone(mixed), structuredClone(other));
    if (equalsMixed(ofCode)) return code;
    return equalsMixed(ofHarness) ? harness : print(mixed);
  };
}

/** A copy of `target` that has what `source` has at this path. A table that this leaves empty goes. */
function withValueOf(source: Fields, target: Fields, [key = '', ...rest]: string[]): Fields {
  const { [key]: own, ...others } = target;
  if (rest.length === 0) return source[key] === undefined ? others : { ...target, [key]: source[key] };
  const [from, into] = [asFields(source[key]), asFields(own)];
  const table = withValueOf(from, into, rest);
  if (Object.keys(table).length > 0) return { ...target, [key]: table };
  return Object.keys(into).length > 0 ? others : target;
}

function sections(heading: RegExp): (text: string) => string[] {
  return (text) => text.split(/^(?=\[)/m).filter((section) => heading.test(section));
}

/** For harness that stands in blocks of its own, which may as well stand at the end of the file. */
function mixBlocks(blocksOf: (text: string) => string[]): Mix {
  const rest = (text: string): string =>
    blocksOf(text)
      .reduce((left, block) => left.replace(block, ''), text)
      .trimEnd();
  const joined = (text: string): string =>
    blocksOf(text)
      .map((block) => block.trimEnd())
      .join('\n\n');
  return ({ code, harness }) => {
    if (joined(code) === joined(harness)) return code;
    return rest(code) === rest(harness) ? harness : `${rest(code)}\n\n${joined(harness)}\n`;
  };
}

/** For files that cannot be taken apart: the whole file is harness once its part about tests has changed. */
function wholeIfChanged(part: RegExp): Mix {
  return ({ code, harness }) => (isDeepStrictEqual(code.match(part), harness.match(part)) ? code : harness);
}

function mixTasks({ path, code, harness, checks }: Versions): string {
  const differs = (before: string, after: string): boolean =>
    findChangedTasks({ path, before, after }, checks).length > 0;
  return differs(code, harness) || differs(harness, code) ? harness : code;
}
