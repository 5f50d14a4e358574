import { expect, test } from 'vitest';
import { examine } from './work.js';

const HEAD = "const test = require('node:test'), assert = require('assert'), sum = require('./sum');\n";
const FILES = { 'sum.js': '', 'sum.test.js': `${HEAD}test('loads', () => {});\n` };
const TEST = `${FILES['sum.test.js']}test('adds', () => assert.equal(sum.add(1, 2), 3));\n`;
const ADD = '// It has no statement to mark.\nexports.add = (a, b) =>\n  a + b;\n';
const HALVE = 'exports.halve = (a) => {\n  const half = a >> 1;\n  return half;\n};\n';
const WORK = { 'sum.js': ADD + HALVE, 'sum.test.js': TEST };
const verify = 'node --test';

test('--require-proof sends untested lines back, past a linter that no mark would pass', async () => {
  const scripts = { test: 'eslint . && node --test' };
  const files = {
    ...FILES,
    'package.json': JSON.stringify({ scripts }),
    'node_modules/.bin/eslint': '#!/bin/sh\n! grep -q chaperone sum.js\n',
  };
  const mended = { 'sum.test.js': `${TEST}test('halves', () => assert.equal(sum.halve(4), 2));\n` };
  const { result, evidence, told } = await examine(files, [WORK, mended], { verify: 'npm test', requireProof: true });
  expect(JSON.stringify(told[0])).toContain('sum.js:5-6: no test runs this');
  expect([result.verdict, evidence.level, evidence.untested, evidence.unexamined]).toEqual(['PASS', 'proven', [], []]);
});

test('a mutant that hangs shows nothing, and is ended', async () => {
  const work = {
    'sum.js': 'exports.add = (a, b) => {\n  while (a !== b);\n  return a;\n};\n',
    'sum.test.js': TEST.replace('1, 2), 3', '2, 2), 2'),
  };
  const { evidence, processes } = await examine(FILES, [work], { verify });
  expect(evidence).toMatchObject({
    level: 'proven',
    unexamined: [{ file: 'sum.js', why: expect.stringContaining('hung') }],
  });
  expect(processes()).toEqual([]);
});

test('what does not fit into the time is not examined, and 0s examines nothing', async () => {
  const [short, none] = await Promise.all([1, 0].map((probeTime) => examine(FILES, [WORK], { verify, probeTime })));
  expect(short.evidence).toMatchObject({ untested: [], summary: expect.stringContaining('not examined') });
  expect(none.evidence).toMatchObject({ level: 'proven', untested: [], unexamined: [] });
});

test('a line that runs while the tests fake the file system is not called untested', async () => {
  const faking = `${TEST}test('halves', (t) => { t.mock.method(require('fs'), 'mkdirSync', () => {}); assert.equal(sum.halve(4), 2); });\n`;
  const { evidence } = await examine(FILES, [{ ...WORK, 'sum.test.js': faking }], { verify });
  expect(evidence).toMatchObject({ level: 'proven', untested: [], unexamined: [{ from: 5, to: 6 }] });
});
