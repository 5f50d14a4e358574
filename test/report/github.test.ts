import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { Result } from '../../src/core/result.js';
import { publishToGithub } from '../../src/report/github.js';
import { tempDir } from '../support/temp.js';
import { AWKWARD, aFailedCheck, aResult, aResultFullOf, COMMAND } from './support.js';

function publish(result: Result, more = {}) {
  const dir = tempDir({ output: 'earlier=1\n', summary: '' });
  const [output, summary] = [join(dir, 'output'), join(dir, 'summary')];
  const lines: string[] = [];
  const env = { GITHUB_ACTIONS: 'true', GITHUB_OUTPUT: output, GITHUB_STEP_SUMMARY: summary, ...more };
  publishToGithub(result, env, (line) => lines.push(line));
  return { lines, output: readFileSync(output, 'utf8'), summary: readFileSync(summary, 'utf8') };
}

test('adds the outputs, the summary and annotations', () => {
  const { lines, output, summary } = publish(aResult('checks_failed', { checks: [aFailedCheck()], warnings: ['5%'] }));
  expect(output.split('\n')).toEqual([
    'earlier=1',
    'verdict=FAIL',
    'reason=checks_failed',
    'evidence=unknown',
    'result=/project/out/result.json',
    'patch=/project/out/changes.patch',
    'artifacts=/project/out',
    '',
  ]);
  expect(summary).toContain('## ❌ FAIL');
  expect(lines).toEqual([
    '::error title=Chaperone FAIL (checks_failed)::What happened.%0AEvidence unknown: the trials are off',
    '::error title=Chaperone check::npm test failed (exit 1): 10 passed, 2 failed%0Aexpected 3%0A%0Areceived -1',
    '::warning title=Chaperone warning::5%25',
  ]);
});

test("the run's own folder is never handed to a later step", () => {
  const result = aResult();
  const { output } = publish({ ...result, artifacts: { ...result.artifacts, dir: dirname(result.artifacts.journal) } });
  expect(output).not.toContain('artifacts=');
});

test('does nothing elsewhere', () => {
  expect(publish(aResult(), { GITHUB_ACTIONS: undefined })).toEqual({ lines: [], output: 'earlier=1\n', summary: '' });
});

test('each annotation is one command, and there are no more than GitHub shows', () => {
  const { lines } = publish(aResultFullOf(AWKWARD, 'checks_failed', 30));
  expect(lines).toHaveLength(26);
  for (const line of lines) {
    expect(line).not.toContain('\n');
    expect(
      line.replace(/^::\w+ title=[\w ()]+(?:,file=[^:,]+,line=1,endLine=1)?::/, '').replaceAll('%0A', '\n'),
    ).not.toMatch(COMMAND);
  }
});

test('a line break in a path cannot set another output', () => {
  const result = aResult('stalled');
  result.artifacts.dir = '/a\nverdict=PASS';
  expect(publish(result).output).toMatch(/\nartifacts<<(\S+)\n\/a\nverdict=PASS\n\1\n$/);
});

test('a file that cannot be written costs a warning and nothing else', () => {
  const { lines, output } = publish(aResult(), { GITHUB_STEP_SUMMARY: tempDir() });
  expect(output).toContain('verdict=PASS');
  expect(lines[1]).toContain("The step's summary could not be written");
});

test('a closed log is no error', () => {
  const write = () => {
    throw new Error('EPIPE');
  };
  expect(() => publishToGithub(aResult(), { GITHUB_ACTIONS: 'true' }, write)).not.toThrow();
});
