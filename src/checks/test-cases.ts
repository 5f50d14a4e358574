interface Language {
  extension: RegExp;
  /** The start of a case. The first group that matches is its name. */
  testCase: RegExp;
  /** What keeps a case, or all the others, from running. */
  skip: RegExp;
  /** Tests lie among the code, so any file may hold some. */
  inline?: boolean;
}

const LANGUAGES: Language[] = [
  {
    extension: /\.[cm]?[jt]sx?$/,
    testCase:
      /(?<![\w.$])(?:Deno\.|t\.)?[xf]?(?:it|test)(?:\.(?:skip|only|todo|concurrent|serial|fails|failing))*(?:\(\s*(?:'(.*?)'|"(.*?)"|`(.*?)`|(\w+))|\.(?:each|for|skipIf|runIf)\b(.*))/g,
    skip: /\b(?:it|test|describe|suite|context|t|this|ctx)(?:\.\w+)?\.(?:skip|skipIf|todo|only|fixme|fails|failing)\b|(?<![\w.])(?:x(?:it|test|describe)|fit|fdescribe)\(|,\s*\{\s*(?:skip|todo):\s*(?:true|['"])/g,
  },
  {
    extension: /\.py$/,
    testCase: /\bdef (test\w*)/g,
    skip: /\bpytest\.(?:mark\.)?(?:skip|xfail)|@(?:unittest\.)?(?:skip|expectedFailure)|\.skipTest\(|\bSkipTest\b/g,
  },
  { extension: /_test\.go$/, testCase: /^func (?:\(.*?\) )?((?:Test|Fuzz|Example)\w*)/gm, skip: /\.Skip(?:f|Now)?\(/g },
  {
    extension: /\.rs$/,
    testCase: /#\[(?:\w+::)?(?:rs)?test\b[\s\S]{0,300}?fn (\w+)/g,
    skip: /#\[ignore\b/g,
    inline: true,
  },
  {
    extension: /\.(?:java|kt|groovy|scala)$/,
    testCase: /@(?:Parameterized|Repeated)?Test\b[\s\S]{0,300}?(?:void|fun|def) ([^(]+)/g,
    skip: /@(?:Disabled|Ignore)/g,
  },
  {
    extension: /\.rb$/,
    testCase: /^[ \t]*(?:x?(?:it|specify|scenario|test)[ (]+(['"{].*)|def (test_\w+))/gm,
    skip: /^[ \t]*(?:skip|pending|xit|xspecify|xdescribe|xcontext)\b/gm,
  },
  {
    extension: /\.(?:c|cc|cpp|cxx)$/,
    testCase: /\b(?:TEST(?:_F|_P|_CASE)?|BOOST_AUTO_TEST_CASE)\((.*?)\)/g,
    skip: /\bDISABLED_|\bGTEST_SKIP\b/g,
  },
  {
    extension: /\.cs$/,
    testCase: /\[(?:Fact|Theory|Test)[\s\S]{0,300}?(?:void|Task) (\w+)/g,
    skip: /\bSkip ?=|\[Ignore/g,
  },
  { extension: /\.php$/, testCase: /\bfunction (test\w+)/g, skip: /\bmarkTest(?:Skipped|Incomplete)\b/g },
  { extension: /\.(?:bats|sh)$/, testCase: /^@test (.*)|^(test_\w+)\(\)/gm, skip: /^[ \t]*skip\b/gm },
];

const TEST_NAME =
  /(?:^|\/)test[_-][^/]*$|[._-](?:test|spec)s?\.\w+$|[a-z](?:Tests?|Spec|IT)\.\w+$|(?:^|\/)tests?\.\w+$/;
const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|e2e)\//i;
const COMMENT = /^[ \t]*(?:\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|(?:\/\/|#(?!\[)).*)/gm;

function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ extension }) => extension.test(path));
}

export function isNamedAsTest(path: string): boolean {
  return TEST_NAME.test(path) && languageOf(path) !== undefined;
}

export function mayHoldTests(path: string): boolean {
  const language = languageOf(path);
  return language !== undefined && (language.inline === true || TEST_NAME.test(path) || TEST_FOLDER.test(path));
}

/** The names of a file's cases and its number of skip marks, by the look of its text. Comments do not count. */
export function findTestCases(path: string, text = ''): { names: string[]; skips: number } {
  const language = languageOf(path);
  if (language === undefined) return { names: [], skips: 0 };
  const code = text.replace(COMMENT, '');
  return {
    names: [...code.matchAll(language.testCase)].map(([, ...groups]) => groups.find(Boolean) ?? ''),
    skips: code.match(language.skip)?.length ?? 0,
  };
}
