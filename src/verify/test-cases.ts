import { holdsDependencies } from '../core/generated.js';
import { hasTestName, isInTestFolder, isTestData } from './test-files.js';

/** A test as its source shows it. Nothing is parsed or run, so this is a careful guess. */
export interface TestCase {
  name: string;
  /** The text from its name to the next test or helper. */
  body: string;
  isSkipped: boolean;
}

interface Language {
  extension: RegExp;
  /** Matches the head of a test: `name`, and in `marks` whatever stands before it. */
  head: RegExp;
  /** Matches the head of a group of tests, such as a class: `name`. */
  group?: RegExp;
  comment: RegExp;
  /** Skips a test when found in its marks or its body. */
  skip: RegExp;
  /** Skips a whole group or file; as the last group, `indent` bounds it. */
  skipGroup?: RegExp;
  /** Leaves all tests without it out. */
  focus?: RegExp;
}

const SLASH_COMMENT = /^[ \t]*\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|^[ \t]*\/\/.*/gm;
const HASH_COMMENT = /^[ \t]*#.*/gm;
const CLASS = /\bclass (?<name>\w+)/g;
const HELPER = /\n(?:async )?(?:func|def|function) /;

const LANGUAGES: Language[] = [
  {
    extension: /\.[cm]?[jt]sx?$/,
    head: /(?<![\w.$'"`])(?<marks>(?:[xf]?it|x?test|Deno\.test)(?:\.(?!describe|step|use|extend|before|after)\w+)*)(?:(?<=each|for|If)(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\)){0,4000}\)|`[^`]*`))?\(\s*(?<quote>['"`])(?<name>(?:\\[\s\S]|(?!\k<quote>)[^\\]){0,2000})\k<quote>/g,
    group: /\b(?:describe|suite|context)(?:\.\w+)*\(\s*(?<quote>['"`])(?<name>(?:\\.|(?!\k<quote>).)*)\k<quote>/g,
    comment: SLASH_COMMENT,
    skip: /^x|^[\w.]*\.(?:skip|todo|fixme|fails|failing|runIf)|^[\w.]+\s*,\s*\{[^{}]*\b(?:skip|todo)\s*:(?!\s*false)|\b(?:t|this|ctx|context)\.(?:skip|todo)\(/,
    skipGroup: /^(?<indent>[ \t]*)(?:xdescribe|(?:test\.)?(?:describe|suite|context)\.(?:skip|todo|fixme))/gm,
    focus: /(?<![\w'"`])(?:it|test|describe|suite)\.only\b|^[ \t]*f(?:it|describe)\(/m,
  },
  {
    extension: /\.py$/,
    head: /^(?<marks>(?:[ \t]*@.*\n(?:[ \t]*(?!def |async |class |@)[^\s].*\n){0,30}){0,10})[ \t]*(?:async )?def (?<name>test\w*)/gm,
    group: CLASS,
    comment: HASH_COMMENT,
    skip: /@[\w.]*(?:skip|xfail|expectedFailure)|\b(?:pytest\.(?:skip|xfail)|self\.skipTest)\(/,
    skipGroup:
      /^(?:pytestmark\b.*\b(?:skip|xfail)|pytest\.skip\(|(?<indent>[ \t]*)@[\w.]*(?:skip|xfail).*\n[ \t]*class )/gm,
  },
  {
    extension: /\.go$/,
    head: /(?:^func (?:\(.*?\) )?(?=Test|Fuzz|Example)|\bt\.Run\(")(?<name>[^("\n]+)/gm,
    comment: SLASH_COMMENT,
    skip: /\.Skip(?:f|Now)?\(/,
  },
  {
    extension: /\.rs$/,
    head: /(?<marks>(?:#\[.*\]\s*){0,5}#\[(?:\w+::)?(?:rs)?test\b.*?\]\s*(?:#\[.*\]\s*){0,5})(?:pub )?(?:async )?fn (?<name>\w+)/g,
    group: /\bmod (?<name>\w+)/g,
    comment: SLASH_COMMENT,
    skip: /#\[ignore/,
  },
  {
    extension: /\.(?:java|kt|cs)$/,
    head: /(?<marks>(?:^[ \t]*[@[](?!.*\b(?:void|fun|Task) ).*\n){0,5}^[ \t]*(?:@\w+(?:\([^)\n]*\))? +){0,5}[@[](?:Test|ParameterizedTest|RepeatedTest|Fact|Theory|TestMethod)\b[^{]{0,2000}?)\b(?:void|fun|Task) (?<name>\w+|`.*`)/gm,
    group: CLASS,
    comment: SLASH_COMMENT,
    skip: /[@[](?:Disabled|Ignore)|\bSkip ?=|\benabled ?= ?false/,
    skipGroup: /^@(?:Disabled|Ignore)\b/gm,
  },
  {
    extension: /\.(?:rb|exs|bats)$/,
    head: /^[ \t]*(?<marks>def (?=test_)|(?:x?it|x?specify|@?test|scenario)[ (]+(?=['"]))(?<name>\w+|"[^"\n]*"|'[^'\n]*')/gm,
    group: /\b(?:class|module|defmodule|describe|context)[ (]+(?<name>[\w:.]+|"[^"\n]*"|'[^'\n]*')/g,
    comment: HASH_COMMENT,
    skip: /^x|^[ \t]*(?:skip|pending)\b|, (?::skip|skip:)/m,
    skipGroup: /^(?<indent>[ \t]*)(?:RSpec\.)?x(?:describe|context)\b/gm,
  },
  {
    extension: /\.php$/,
    head: /\bfunction (?<name>test\w+)/g,
    group: CLASS,
    comment: SLASH_COMMENT,
    skip: /markTest(?:Skipped|Incomplete)/,
  },
  {
    extension: /\.(?:c|cc|cpp|cxx)$/,
    head: /^[ \t]*TEST(?:_F|_P|_CASE)?\((?<name>.*)\)/gm,
    comment: SLASH_COMMENT,
    skip: /\b(?:GTEST_)?SKIP\(/,
  },
];

/** Whether the name alone says that the file is a test. */
export function isNamedAsTest(path: string): boolean {
  return (
    hasTestName(path) &&
    !isOthersOrData(path) &&
    (languageOf(path) !== undefined || /\.(?:sh|swift|dart|scala|lua)$/.test(path))
  );
}

/** Rust keeps unit tests beside the code. */
export function mayHoldTests(path: string): boolean {
  const isPlaced = (isInTestFolder(path) || path.endsWith('.rs')) && !isOthersOrData(path);
  return isNamedAsTest(path) || (isPlaced && languageOf(path) !== undefined);
}

export function findTestCases(path: string, source: string): TestCase[] {
  const language = languageOf(path);
  if (language === undefined) return [];
  const text = withoutComments(source, language);
  const heads = [...text.matchAll(language.head)];
  const skippedSpans = language.skipGroup ? [...text.matchAll(language.skipGroup)].map((at) => spanOf(text, at)) : [];
  return heads.map(({ 0: head, index, groups: { name = '', marks = '' } = {} }, at) => {
    const [body = ''] = text.slice(index + head.length, heads[at + 1]?.index).split(HELPER, 1);
    const isInSkippedGroup = skippedSpans.some(([start, end]) => start <= index && index < end);
    return { name, body, isSkipped: isInSkippedGroup || language.skip.test(marks + body) };
  });
}

export function findGroupNames(path: string, source: string): string[] {
  const language = languageOf(path);
  if (language?.group === undefined) return [];
  return [...withoutComments(source, language).matchAll(language.group)].map(({ groups }) => groups?.name ?? '');
}

/** The name as a runner prints it. */
export function titleOf(name: string): string {
  return name.replace(/^(['"`])(.*)\1$/, '$2').replace(/\\(['"`\\])/g, '$1');
}

/** Whether the file runs only some of its tests, as with `it.only`. */
export function isFocused(path: string, source: string): boolean {
  const language = languageOf(path);
  return language?.focus?.test(withoutComments(source, language)) ?? false;
}

function isOthersOrData(path: string): boolean {
  return isTestData(path) || path.split('/').some((name) => holdsDependencies(name));
}

function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ extension }) => extension.test(path));
}

function withoutComments(source: string, { comment }: Language): string {
  return source.replaceAll('\r\n', '\n').replace(comment, '');
}

/** A group ends at the next line that is indented no deeper than its head. */
function spanOf(text: string, { 0: head, index, groups }: RegExpExecArray): [number, number] {
  if (groups?.indent === undefined) return [0, text.length];
  const start = index + head.length;
  const length = text.slice(start).search(new RegExp(`\\n[ \\t]{0,${groups.indent.length}}\\S`));
  return [index, length < 0 ? text.length : start + length];
}
