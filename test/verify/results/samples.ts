interface Sample {
  /** Recordings of the same suite with the same failures. Those in `full` name every test, the others only failures. */
  full: string[];
  brief?: string[];
  /** The same suite once it is mended. */
  mended?: string[];
  /** Passed, failed and skipped. */
  counts: number[];
  tests: string[];
  /** The output cannot show that nothing else failed. */
  mayHideFailures?: true;
}

const inFile = (file: string, tests: string[]) => tests.map((test) => `${test.slice(0, 2)}${file}${test.slice(2)}`);

const expectStyle = (rounds: string, sign: string, handles: string) =>
  inFile('test/math.test.js > ', [
    '✓ adds',
    `✗ rounds: ${rounds}`,
    '- later',
    '- someday',
    '✓ known bug',
    `✗ sizes > negative > keeps the sign: ${sign}`,
    '✓ sizes > negative > is slow',
    `✗ sizes > handles 1: ${handles}`,
    `✗ sizes > handles 1 (2): ${handles}`,
  ]).concat('✓ test/fine.test.js > is fine');

const TO_BE = 'expect(received).toBe(expected)';
const IS = '// Object.is equality';
const STRICTLY = 'Expected values to be strictly equal:';

const nodeTests = (assertion: string, error: string) => [
  '✓ test/empty.test.mjs [file]',
  "✗ test/load.test.mjs [file]: Error [ERR_MODULE_NOT_FOUND]: Cannot find module 'test/missing.mjs' imported from test/load.test.mjs",
  '✓ adds',
  `✗ rounds: ${assertion}${STRICTLY}`,
  '- later',
  '- someday',
  `✗ sizes > negative > keeps the sign: ${error}lost the sign`,
  '✓ sizes > negative > is small # 1',
  '✓ sizes > handles 1',
  '✓ sizes > handles 1 (2)',
  '✓ parent > child',
  `✗ parent: ${error}parent broke`,
];

const nextestTests = [
  ...inFile('calc > tests::', [
    '✓ adds',
    '✗ crashes',
    '✗ keeps_the_sign: lost the sign',
    '✗ rounds: assertion `left == right` failed',
  ]),
  '✓ calc::fine > is_fine',
];

const playwrightTests = [
  '✓ tests/fine.spec.js > is fine @fast',
  ...inFile('tests/math.spec.js > ', [
    '✓ adds',
    `✗ rounds: Error: ${TO_BE} ${IS}`,
    '- later',
    '✓ known bug',
    '✗ sizes > keeps the sign: Error: lost the sign',
    '✓ sizes > settles',
  ]),
];

export const SAMPLES: Sample[] = [
  {
    full: ['ava/fail'],
    mended: ['ava/pass'],
    counts: [4, 3, 2],
    tests: [
      ...inFile('math > ', [
        '✓ adds',
        '✗ rounds: Difference (- actual, + expected):',
        '- later',
        '- someday',
        '✓ known bug',
        '✗ keeps the sign: Error: lost the sign',
        '✓ keeps the sign of zero',
        '✗ has words: my own words',
      ]),
      '✓ fine > is fine',
      '✗ test/load.test.js [file]',
    ],
    mayHideFailures: true,
  },
  { full: ['nextest/fail'], mended: ['nextest/pass'], counts: [2, 3, 1], tests: nextestTests },
  { full: ['nextest/retry'], counts: [2, 3, 1], tests: [...nextestTests, '- calc > tests::later'] },
  {
    full: ['playwright/fail'],
    brief: ['playwright/dot', 'playwright/line'],
    mended: ['playwright/pass'],
    counts: [4, 2, 1],
    tests: playwrightTests,
  },
  { full: ['playwright/retry'], counts: [4, 2, 1], tests: inFile('one > ', playwrightTests) },
  {
    full: ['node/tap-fail', 'node/new-tap-fail'],
    mended: ['node/tap-pass'],
    counts: [6, 4, 2],
    tests: nodeTests('', ''),
  },
  {
    full: ['node/spec-fail', 'node/new-spec-fail'],
    mended: ['node/spec-pass', 'node/new-spec-pass'],
    counts: [6, 4, 2],
    // In this form a group with no tests looks like a test.
    tests: [...nodeTests('AssertionError [ERR_ASSERTION]: ', 'Error: '), '✓ empty'],
  },
  {
    full: ['vitest/verbose-fail'],
    brief: ['vitest/fail'],
    mended: ['vitest/verbose-pass'],
    counts: [4, 4, 2],
    tests: [
      ...expectStyle(
        `AssertionError: expected 2 to be 3 ${IS}`,
        'Error: lost the sign',
        `AssertionError: expected +0 to be 1 ${IS}`,
      ),
      '✗ test/load.test.js [file]: Error: cannot load',
    ],
  },
  {
    full: ['vitest/tap'],
    // In TAP the file that does not load is a failed point like any other.
    counts: [4, 5, 2],
    tests: [
      ...expectStyle(`expected 2 to be 3 ${IS}`, 'lost the sign', `expected +0 to be 1 ${IS}`),
      '✗ test/load.test.js [file]: cannot load',
    ],
  },
  {
    full: ['vitest/retry'],
    counts: [1, 2, 1],
    tests: inFile('extra/retry.test.js > ', [
      '✓ settles',
      '✗ never: Error: always 2',
      `✗ soft: AssertionError: expected 1 to be 2 ${IS}`,
      '- hooked > reads',
      '✗ hooked [file]: Error: no database',
    ]),
  },
  {
    full: ['jest/verbose-fail', 'jest/colour'],
    brief: ['jest/fail'],
    mended: ['jest/verbose-pass'],
    counts: [4, 4, 2],
    tests: [
      ...expectStyle(`${TO_BE} ${IS}`, 'lost the sign', `${TO_BE} ${IS}`),
      '✗ test/load.test.js [file]: cannot load',
    ],
  },
  {
    full: ['bun/fail'],
    mended: ['bun/pass'],
    counts: [4, 5, 2],
    tests: [...expectStyle(TO_BE, 'lost the sign', TO_BE), '✗ test/load.test.js [file]: cannot load'],
    mayHideFailures: true,
  },
  {
    full: ['mocha/fail'],
    brief: ['mocha/dot'],
    mended: ['mocha/pass'],
    counts: [4, 2, 1],
    tests: [
      '✓ adds',
      `✗ rounds: AssertionError [ERR_ASSERTION]: ${STRICTLY}`,
      '- later',
      ...inFile('sizes > ', [
        '✓ handles 1',
        '✓ handles 1 (2)',
        '✗ negative > keeps the sign: Error: lost the sign',
        '✓ negative > is slow',
      ]),
    ],
  },
  {
    full: ['mocha/hook'],
    counts: [1, 1, 0],
    tests: ['✗ hooked > "before all" hook for "reads" [file]: Error: no database', '✓ other > is fine'],
  },
  {
    full: ['mocha/tap'],
    counts: [4, 2, 1],
    tests: [
      '✓ adds',
      '✗ rounds',
      '- later',
      ...inFile('sizes ', ['✓ handles 1', '✓ handles 1 (2)', '✗ negative keeps the sign', '✓ negative is slow']),
    ],
  },
  {
    full: ['tape/fail'],
    mended: ['tape/pass'],
    counts: [2, 2, 1],
    tests: ['✓ adds', '✗ rounds: rounds up', '- later', '✗ negative: keeps the sign'],
  },
  {
    full: ['bats/fail'],
    mended: ['bats/pass'],
    counts: [1, 1, 1],
    tests: ['✓ adds', '✗ rounds: (in test file ./math.bats, line 2)', '- later'],
  },
  {
    full: ['deno/fail'],
    mended: ['deno/pass'],
    counts: [1, 3, 1],
    tests: [
      ...inFile('math_test.ts > ', [
        '✓ adds',
        '✗ rounds: Error: got 2, want 3',
        '- later',
        '✗ sizes > negative > keeps the sign: Error: lost the sign',
        '✓ sizes > small',
      ]),
      '✗ load_test.ts [file]: (in promise) Error: cannot load',
    ],
    mayHideFailures: true,
  },
  {
    full: ['pytest/verbose-fail', 'pytest/workers', 'pytest/uncaptured'],
    brief: ['pytest/fail', 'pytest/quiet-fail'],
    mended: ['pytest/verbose-pass'],
    counts: [2, 4, 2],
    tests: inFile('tests/test_math.py::', [
      '✓ test_adds',
      '✗ test_rounds: assert 2 == 3',
      '- test_later',
      '- test_known_bug',
      '✗ TestSizes::test_keeps_the_sign_of_a_negative_size_when_it_is_rounded_down: ValueError: lost the sign',
      '✗ TestSizes::test_handles[1 - 2]: AssertionError: cannot read',
      '✓ TestSizes::test_handles[a::b]',
      '✗ test_reads: RuntimeError: cannot close',
    ]),
  },
  {
    full: [],
    brief: ['pytest/no-summary'],
    counts: [2, 4, 2],
    tests: [
      '✗ test_rounds: assert 2 == 3',
      '✗ TestSizes.test_keeps_the_sign_of_a_negative_size_when_it_is_rounded_down: ValueError: lost the sign',
      '✗ TestSizes.test_handles[1 - 2]: AssertionError: cannot read',
      '✗ test_reads: RuntimeError: cannot close',
    ],
  },
  {
    full: ['pytest/retry'],
    counts: [1, 1, 0],
    tests: inFile('more/test_retry.py::', ['✓ test_settles', '✗ T::test_each: AssertionError: 2 != 1']),
  },
  {
    full: ['pytest/new-subtests', 'pytest/new-subtests-quiet'],
    counts: [0, 1, 0],
    tests: ['✗ more/test_retry.py::T::test_each: AssertionError: 2 != 1'],
  },
  {
    full: ['pytest/load'],
    counts: [0, 1, 0],
    tests: ["✗ extra/test_load.py [file]: ModuleNotFoundError: No module named 'missing'"],
    mayHideFailures: true,
  },
  {
    full: ['unittest/verbose-fail'],
    brief: ['unittest/fail'],
    mended: ['unittest/verbose-pass'],
    counts: [1, 4, 2],
    tests: [
      "✗ test_load [file]: ModuleNotFoundError: No module named 'missing'",
      ...inFile('test_math.Math.', [
        '✓ test_adds',
        '- test_known_bug',
        '- test_later',
        '✗ test_rounds: AssertionError: 2 != 3',
        '✗ test_sign: ValueError: lost the sign',
        '✗ test_each: AssertionError: False is not true',
      ]),
    ],
  },
  {
    full: ['unittest/hook'],
    counts: [1, 0, 0],
    tests: ['✗ hook_test.Hooked.setUpClass [file]: RuntimeError: no database', '✓ hook_test.Other.test_fine'],
  },
  {
    full: ['go/verbose-fail'],
    mended: ['go/verbose-pass'],
    counts: [4, 3, 1],
    tests: [
      ...inFile('example.com/m/math > ', [
        '✓ TestAdds',
        '✗ TestRounds: math_test.go:5: got 2,',
        '- TestLater',
        '✗ TestSizes/keeps_the_sign: math_test.go:8: lost the sign',
        '✓ TestSizes/small',
        '✗ TestParent: math_test.go:11: parent broke',
        '✓ TestParent/child',
      ]),
      '✓ example.com/m/fine > TestAdds',
      '✗ example.com/m/load [file]: load/load_test.go:3:32: undefined: missing',
    ],
  },
  {
    full: ['cargo/verbose-fail'],
    mended: ['cargo/verbose-pass'],
    counts: [3, 3, 1],
    tests: [
      ...inFile('sizes > tests::', [
        '✓ adds',
        '- later',
        '✗ panics: note: test did not panic as expected at src/lib.rs:10:30',
        '✗ rounds: assertion `left == right` failed',
      ]),
      '✓ sign > adds',
      '✗ sign > keeps_the_sign: Error: "lost the sign"',
      '✓ Doc-tests sizes > src/lib.rs - bad',
    ],
  },
  {
    full: [],
    brief: ['cargo/quiet'],
    counts: [3, 3, 1],
    tests: [
      '✗ tests::panics: note: test did not panic as expected at src/lib.rs:10:30',
      '✗ tests::rounds: assertion `left == right` failed',
      '✗ keeps_the_sign: Error: "lost the sign"',
    ],
  },
  {
    full: ['rspec/verbose-fail'],
    brief: ['rspec/fail'],
    mended: ['rspec/verbose-pass'],
    counts: [1, 4, 1],
    tests: [
      '✓ Math adds',
      '✗ Math rounds: expected: 3',
      '- Math later',
      '✗ Math negative keeps the sign: RuntimeError:',
      '✗ Math#size handles 1: expected #<Integer:3> => 1',
      '✗ Math#size handles 1 (2): expected #<Integer:3> => 1',
    ],
  },
  {
    full: ['minitest/verbose-fail'],
    brief: ['minitest/fail'],
    mended: ['minitest/verbose-pass'],
    counts: [1, 2, 1],
    tests: [
      '✓ MathTest#test_adds',
      '- MathTest#test_later',
      '✗ MathTest#test_rounds: Expected: 3',
      '✗ sizes > keeps the sign: RuntimeError: lost the sign',
    ],
  },
  {
    full: ['exunit/verbose-fail'],
    brief: ['exunit/fail'],
    mended: ['exunit/verbose-pass'],
    counts: [1, 2, 1],
    tests: inFile('MathTest > ', [
      '✓ adds',
      '- later',
      '✗ rounds: Assertion with == failed',
      '✗ sizes keeps the sign: ** (RuntimeError) lost the sign',
    ]),
  },
  {
    full: ['ctest/fail'],
    mended: ['ctest/pass', 'ctest/retry'],
    counts: [2, 2, 2],
    tests: [
      '✓ adds',
      '✗ rounds: got 2, want 3',
      '- later',
      '- someday',
      '✗ keeps the sign: Exception: SegFault',
      '✓ settles',
    ],
  },
  {
    full: ['ctest/verbose-fail'],
    counts: [2, 2, 2],
    tests: ['✓ adds', '✗ rounds', '- later', '- someday', '✗ keeps the sign: Exception: SegFault', '✓ settles'],
  },
  {
    full: [],
    brief: ['phpunit/fail'],
    counts: [1, 4, 1],
    tests: inFile('App\\MathTest::', [
      '✗ testSign: Exception: lost the sign',
      '✗ testRounds: Failed asserting that 2 is identical to 3.',
      '✗ testHandles with data set #0: Failed asserting that true is false.',
      '✗ testHandles with data set "big": Failed asserting that true is false.',
    ]),
  },
  {
    full: ['phpunit/testdox'],
    counts: [1, 4, 1],
    tests: inFile('Math (App\\Math) > ', [
      '✓ Adds',
      '- Later',
      '✗ Sign: Exception: lost the sign',
      '✗ Rounds: Failed asserting that 2 is identical to 3.',
      '✗ Handles with data set #0: Failed asserting that true is false.',
      '✗ Handles with data set "big": Failed asserting that true is false.',
    ]),
    mayHideFailures: true,
  },
  {
    full: [],
    brief: ['gradle/fail'],
    counts: [1, 2, 1],
    tests: ['✗ app.MathTest > rounds', '✗ app.MathTest > keepsTheSign'],
  },
];
