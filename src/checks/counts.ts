import stripAnsi from 'strip-ansi';
import type { TestCounts } from '../core/result.js';

interface Summary {
  runner: string;
  line: RegExp;
  read: (line: string) => Partial<TestCounts>;
}

const sum = (line: string, pattern: RegExp): number =>
  [...line.matchAll(pattern)].reduce((total, [, count]) => total + Number(count), 0);

/** Reads `3 passed, 1 failed`. */
function readTally(line: string): Partial<TestCounts> {
  return {
    passed: sum(line, /(\d+) (?:pass|xpassed|expected fail)/g),
    failed: sum(line, /(\d+) (?:fail|error)/g),
    skipped: sum(line, /(\d+) (?:skip|todo|pending|ignored|xfailed)/g),
  };
}

/** Reads `4 examples, 1 failure`, which leaves the passes unsaid. */
function readTotal(line: string): Partial<TestCounts> {
  return { ...readTally(line), passed: 0, total: Number(/\d+/.exec(line)) };
}

/** Reads `failures=1` and `Failures: 1`. */
function readLabelled(line: string): Partial<TestCounts> {
  return {
    total: sum(line, /(?:Tests run:|Ran|tests) (\d+)/g),
    failed: sum(line, /(?<!expected )(?:failures|errors|fail|cancelled)[:= ]+(\d+)/gi),
    skipped: sum(line, /(?:skipped|skip|todo)[:= ]+(\d+)/gi),
  };
}

const SUMMARIES: Summary[] = [
  { runner: 'vitest, jest', line: /(?:^|\s)Tests:? +\d+ (?:passed|failed|skipped|todo)/, read: readTally },
  { runner: 'node:test, TAP', line: /^[#ℹ] (?:tests|fail|cancelled|skip|skipped|todo) +\d+$/, read: readLabelled },
  { runner: 'mocha, bun', line: /^ +\d+ (?:passing \(.*\)|failing|pending|pass|fail|skip|todo)$/, read: readTally },
  { runner: 'playwright', line: /^ +\d+ (?:passed \(.*\)|failed|skipped)$/, read: readTally },
  { runner: 'pytest', line: /^(?:=+ )?\d+ [a-z]+(?:, \d+ [a-z]+)* in [\d.]+ ?s/, read: readTally },
  { runner: 'unittest', line: /^Ran \d+ tests? in |^(?:OK|FAILED) \([a-z ]+=\d+/, read: readLabelled },
  { runner: 'cargo, deno', line: /^test result: \w+\. \d+ passed|^(?:ok|FAILED) \| \d+ passed/, read: readTally },
  { runner: 'rspec, minitest', line: /^\d+ (?:examples?|runs|tests?|specs?), .*\d+ failures?/, read: readTotal },
  {
    runner: 'Maven',
    line: /^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$/,
    read: readLabelled,
  },
  { runner: 'Gradle', line: /^\d+ tests? completed, /, read: readTotal },
  {
    runner: 'go -v',
    line: /^--- (?:PASS|FAIL|SKIP): /,
    read: (line) => ({ total: 1, failed: Number(line[4] === 'F'), skipped: Number(line[4] === 'S') }),
  },
  {
    runner: 'ctest',
    line: /^\d+% tests passed(?:, \d+ tests? failed)? out of \d+/,
    read: (line) => ({ total: sum(line, /out of (\d+)/g), failed: sum(line, /(\d+) tests? failed/g) }),
  },
];

const LONGEST_LINE = 500;

/** Adds up the summaries in output of any size, as it streams by. */
export function createCounter(): { write: (text: string) => void; finish: () => TestCounts | null } {
  const counts = { total: 0, failed: 0, skipped: 0 };
  let isKnown = false;
  let isGoVerbose = false;
  let unfinished = '';

  function count(raw: string): void {
    isGoVerbose ||= raw.startsWith('=== RUN');
    if (raw.length > LONGEST_LINE || !/\d/.test(raw) || !/pass|fail|skip|test|pend|todo|error|cancel/i.test(raw))
      return;
    const line = stripAnsi(raw).trimEnd();
    const summary = SUMMARIES.find((candidate) => candidate.line.test(line));
    // Without -v, go names only the failures, which would pass for the total.
    if (summary === undefined || (summary.runner === 'go -v' && !isGoVerbose)) return;
    const { passed = 0, failed = 0, skipped = 0, total = passed + failed + skipped } = summary.read(line);
    counts.total += total;
    counts.failed += failed;
    counts.skipped += skipped;
    isKnown = true;
  }

  return {
    write(text: string): void {
      const lines = (unfinished + text).split('\n');
      unfinished = (lines.pop() ?? '').slice(0, LONGEST_LINE + 1);
      lines.forEach(count);
    },
    finish(): TestCounts | null {
      count(unfinished);
      return isKnown ? { ...counts, passed: Math.max(0, counts.total - counts.failed - counts.skipped) } : null;
    },
  };
}
