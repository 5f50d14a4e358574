// Prints how fast the balanced preset judges, and how much ordinary work it leaves unmatched.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../src/config/package.js';
import type { Decision } from '../src/core/decision.js';
import { judge } from '../src/policy/judge.js';
import { loadPolicy } from '../src/policy/load.js';

const project = mkdtempSync(join(tmpdir(), 'chaperone-bench-'));
const policy = loadPolicy('balanced');
// As a run gives it.
const context = { project, home: homedir(), tmp: tmpdir() };
const decide = (command: string): Decision => judge(policy, { tool: 'Bash', input: { command } }, context);

function medianTime(commands: string[], rounds: number): number {
  const times = Array.from({ length: rounds }, () => commands)
    .flat()
    .map((command) => {
      const start = performance.now();
      decide(command);
      return performance.now() - start;
    });
  return times.sort((a, b) => a - b)[Math.floor(times.length / 2)] ?? 0;
}

// Model-written after what agents run, network clients and inline code included. It is no sample of real sessions.
const corpus = readFileSync(packagePath('test/fixtures/policy/ordinary.txt'), 'utf8').trim().split('\n');
const share = (isCounted: (decision: Decision) => boolean): string =>
  `${((100 * corpus.map(decide).filter(isCounted).length) / corpus.length).toFixed(1)}%`;

console.log(`${corpus.length} commands: median ${medianTime(corpus, 40).toFixed(3)} ms`);
console.log(
  `unmatched ${share(({ unmatched }) => unmatched)}, unparsed ${share(({ rule }) => /unreadable/.test(rule))}`,
);
for (const kilobytes of [4, 16, 64, 255, 257]) {
  const piece = 'git status && cat src/a.ts | head; ';
  const line = piece.repeat(Math.floor((kilobytes * 1024) / piece.length));
  console.log(`${kilobytes} KB: ${medianTime([line], 3).toFixed(1)} ms, ${decide(line).decision}`);
}
const operands = (count: number, name: (index: number) => string): string =>
  `rm ${Array.from({ length: count }, (_, index) => name(index)).join(' ')}`;
for (const [label, line] of Object.entries({
  'one path 125,000 times': operands(125_000, () => 'a'),
  '10,000 paths': operands(10_000, String),
  '40,000 paths': operands(40_000, String),
})) {
  console.log(`${label}: ${medianTime([line], 3).toFixed(1)} ms, ${decide(line).decision}`);
}
rmSync(project, { recursive: true });
