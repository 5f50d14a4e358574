import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jobOf } from '../../src/backlog/job.js';
import { findDocuments } from '../../src/backlog/lists/documents.js';
import { type ListOptions, readList } from '../../src/backlog/lists/read.js';
import { startState } from '../../src/backlog/schedule/fold.js';
import { chooseUntracked } from '../../src/copies/untracked.js';
import { UsageError } from '../../src/core/errors.js';
import { repositoryWith } from '../support/repository.js';
import { writeFiles } from '../support/temp.js';
import { startedWith, task } from './world.js';

const SAMPLES = join(import.meta.dirname, '../fixtures/lists');
const sample = (name: string) => readFileSync(join(SAMPLES, name), 'utf8');
const read = (text: string | Buffer, options?: ListOptions) =>
  readList({ name: 'list', bytes: Buffer.from(text) }, options);
const outline = (text: string | Buffer, options?: ListOptions) =>
  read(text, options).tasks.map(
    ({ id, title, needs, done }) => `${id}${done ? ' done' : ''}: ${title}${needs.map((need) => ` <${need}`).join('')}`,
  );

test.each([
  [
    'checklist.md',
    [
      '1 done: Read a table of tides',
      'zones: Convert times between zones',
      '3: Print the next high tide <zones <1',
      '4: Draw a chart',
    ],
  ],
  [
    'spec-kit.md',
    [
      'phase-1 done: Setup',
      'phase-2: User Story 1 - Warn of a flood (Priority: P1) <phase-1',
      'phase-final: Polish <phase-2',
    ],
  ],
  ['ralphex.md', ['1 done: Store thresholds', '2: Compare each reading <1', '3: Send alerts <2']],
  ['prd.json', ['US-001: Store thresholds', 'US-003 done: List harbours', 'US-002: Send alerts <US-001 <US-003']],
  ['task-master.json', ['1 done: Store thresholds', '4: Send alerts <3', '3: Compare each reading <1']],
  ['beads.jsonl', ['td-b2: Compare each reading', 'td-a1 done: Store thresholds', 'td-c3: Send alerts <td-b2']],
  ['github.json', ['7: Compare each reading', '9: Draw a chart', '12: Send alerts <7']],
  ['own.yaml', ['compare: Compare each reading', 'alerts: Send alerts <compare', '3: Draw a chart']],
])('%s is told by its content, however it was saved', (name, expected) => {
  const text = sample(name);
  for (const saved of [
    text,
    text.trimEnd(),
    `\ufeff${text.replaceAll('\n', '\r\n')}`,
    Buffer.from(`\ufeff${text}`, 'utf16le'),
  ]) {
    expect(outline(saved)).toEqual(expected);
  }
});

test.each([
  ['checklist.md', 'zones', /zone in the header.*summer time too.*## Reading.*harbour office/s, 'Keep the public API'],
  ['spec-kit.md', 'phase-2', /T002.*T003/s, 'Tide alerts'],
  ['ralphex.md', '2', /\[x\] read the threshold.*raise an alert.*done already/s, 'Validation Commands'],
  ['prd.json', 'US-002', /Acceptance criteria:\n- One mail a tide/, 'Alerts for high water'],
  ['task-master.json', '3', /Mind the units.*- \[ \] Convert feet.*Feed it a flood/s, ''],
  ['beads.jsonl', 'td-b2', /A flood is noticed/, ''],
])('a task of %s has all that the list says of it', (name, id, text, introduction) => {
  const list = read(sample(name));
  expect(list.tasks.find((task) => task.id === id).text).toMatch(text);
  expect(list.introduction).toContain(introduction);
});

test("only Chaperone's own format sets checks or settings", () => {
  const settings = readdirSync(SAMPLES).flatMap((name) =>
    read(sample(name)).tasks.flatMap((task) => task.settings ?? []),
  );
  expect(settings).toEqual([{ verify: ['npm test -- compare'], timeout: 600_000 }]);
});

test('a need that is known to be out of the list is dropped aloud', () => {
  expect(read(sample('github.json')).warnings).toEqual([
    '12 depends on 3, which is not in the list. It starts without that.',
  ]);
  expect(read(sample('task-master.json')).warnings).toEqual([
    expect.stringContaining('master, charts'),
    expect.stringContaining('which is cancelled'),
  ]);
  expect(outline(sample('task-master.json'), { tag: 'charts' })).toEqual(['1: Draw a chart']);
});

test.each([
  ['Tasks:\n- [ ] one\n- [X] two', ['1: one', '2 done: two']],
  ['- [] one\n -[ ] two\n+ [-] three', ['1: one', '2: two']],
  ['3. [ ] one\n4) [ ] two (Depends on: #3)', ['3: one', '4: two <3']],
  ['- [ ] T01 a\n- [ ] **T02** b\n- [ ] T03 c (depends on T01-T02)', ['T01: a', 'T02: b', 'T03: c <T01 <T02']],
  ['- [ ] fix: a\n- [ ] fix: b (depends on task 1)', ['1: fix: a', '2: fix: b <1']],
  ['- Group\n    - [ ] one\n\t- [ ] two', ['1: one', '2: two']],
  ['## Phase 1: Soon\n- [ ] one\n- [ ] two', ['1: one', '2: two']],
  ['## Phase 1: Soon\n- [ ] **T1.1** one\n- [ ] **T1.2** two', ['phase-1: Soon']],
  ['## Tasks\n### 1. First\n- [ ] a\n- [ ] b\n### 2. Second\n- [ ] c', ['1: First', '2: Second <1']],
  ['{"tasks": [{"id": 1, "title": "one"}]}', ['1: one']],
  ['{"id": "a", "title": "\\u001b[32ma"}\n{"id": "b", "title": "b", "priority": "0"}', ['b: b', 'a: a']],
  ['{"tasks": [{"task": "one"}]}', ['1: one']],
  ['{"id": "a-1", "title": "one", "status": "open"}', ['a-1: one']],
])('reads %j', (text, expected) => expect(outline(text)).toEqual(expected));

test('--in-order makes a chain that keeps the needs', () => {
  expect(outline('- [ ] a (depends on 2)\n- [ ] b\n- [ ] c', { inOrder: true })).toEqual([
    '2: b',
    '1: a <2',
    '3: c <1',
  ]);
});

test.each([
  ['', 'list:1: the list is empty'],
  ['# Notes\nplain', 'list:1: found no tasks'],
  ['[]', 'list:1: the list holds no task'],
  ['tasks: []', 'list:1: the list holds no task'],
  ['- [ ] a\n- [ ] b (depends on 3)\n- [ ] c (depends on 2)', 'list:2: these tasks wait for each other: 2 → 3 → 2'],
  ['- [ ] a (depends on 1)', 'list:1: these tasks wait for each other: 1 → 1'],
  ['- [ ] T1 a\n\n- [ ] T1 b', 'list:3: the id "T1" is used twice. The other is at list:1'],
  [
    'tasks:\n  - {id: parser, task: a}\n  - {task: b, needs: parsr}',
    'list:3: 2 needs "parsr", which is no task\'s id; did you mean "parser"?',
  ],
  ['tasks:\n  - task: a\n    timeout: soon', 'list:3: tasks[0].timeout: expected a duration'],
  ['tasks:\n  - task: a\n    neds: b', /^list:3: .*did you mean "needs"/],
  ['{\n"tasks": [\n{"id": 1, "title": "a"},\n{"id": 2, "title": "b", "dependencies": [9]}]}', 'list:4: 2 needs "9"'],
  ['{\n"userStories": [\n{"id": 1}]}', 'list:3: userStories[0].title: expected string, got nothing'],
  ['{\n"tasks": [\n{"id": 1},\n]\n}', 'list:4: not valid JSON'],
  ['{"id": "a", "title": "a"}\n<<<<<<< ours\n', 'list:2: not valid JSON'],
  ['{"a": {"tasks": [{}]}, "b": {"tasks": [{}]}}', 'choose one of its tags with --tag: a, b'],
  ['```json\n{"tasks": []}\n```', 'list:1: a fence or a comment is no part of JSON'],
  ['[{"id": "a", "title": "a"}]', 'must come from `gh issue list'],
  ['- [ ] a\0', 'list:1: the file is not text'],
])('refuses %j, with the place', (text, message) => {
  expect(() => read(text)).toThrow(UsageError);
  expect(() => read(text)).toThrow(message);
});

test('takes a chain of 10,000 tasks, and no more', () => {
  const boxes = '- [ ] a\n'.repeat(10_000);
  expect(read(boxes, { inOrder: true }).tasks.at(-1).needs).toEqual(['9999']);
  expect(() => read(`${boxes}- [ ] b`)).toThrow('list:10001: the list is over the limit of 10000 tasks');
});

test('a damaged list is read, or refused with a place, and never crashes', () => {
  const samples = fc.constantFrom(...readdirSync(SAMPLES).map(sample));
  const noise = fc.oneof(fc.string(), fc.constantFrom('null', '[]', '{}', '\n', '"', '```'));
  fc.assert(
    fc.property(samples, fc.nat(), fc.nat(30), noise, (text, at, length, insert) => {
      const start = at % text.length;
      try {
        expect(read(text.slice(0, start) + insert + text.slice(start + length)).tasks).not.toEqual([]);
      } catch (error) {
        expect(String(error)).toMatch(/^UsageError: list:/);
      }
    }),
    { numRuns: 300 },
  );
});

test.each([
  ['specs/001-a/tasks.md', ['specs/001-a/spec.md', 'specs/001-a/plan.md', 'specs/001-a/contracts/api.yaml']],
  ['.kiro/specs/a/tasks.md', ['.kiro/specs/a/requirements.md', '.kiro/specs/a/design.md']],
])('a task of %s is told of the specification, and so gets it though it is not committed', async (list, files) => {
  const project = repositoryWith({ 'README.md': '' });
  writeFiles(project, Object.fromEntries([...files, 'specs/002-b/spec.md'].map((path) => [path, 'text'])));
  const started = { ...startedWith([task('a')]), list, documents: findDocuments(join(project, list), project) };
  const naming = { root: project, prefix: '', commands: [], task: jobOf(startState(started), 'a', 'tip').prompt };
  expect(
    Object.values(await chooseUntracked({ cwd: project }, naming))
      .flat()
      .sort(),
  ).toEqual(files.toSorted());
});
