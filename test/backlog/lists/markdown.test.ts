import { describe, expect, test } from 'vitest';
import { outline, read, whoIsTold } from './reading.js';

/** In these cases ¶ ends a line. */
const lines = (text: string) => text.replace(/ ?¶ ?/g, '\n');
const reads = (text: string, expected: string[]) => expect(outline(lines(text))).toEqual(expected);

describe('what is a task, and how it stands', () => {
  test.each([
    ['- [x] Login ¶   - [x] form ¶   - [ ] password reset ¶ - [ ] Cart', ['1.1: password reset', '2: Cart']],
    [
      '- [ ] Login ¶   - [x] form ¶   - [x] reset ¶ - [ ] Cart ¶   - [x] totals ¶   - [ ] tax',
      ['1 done: Login', '2: Cart'],
    ],
    ['1. [x] Login ¶   - [ ] too little indented', ['1.1: too little indented']],
    ['- [x] Login ¶         - [ ] too far indented', ['1.1: too far indented']],
    ['Some words ¶     - [ ] a ¶     - [ ] b', ['1: a', '2: b']],
    ['Some words ¶ 2. [ ] a ¶ 3. [ ] b', ['2: a', '3: b']],
    ['<details> ¶ - [ ] a ¶ </details> ¶ - [ ] b', ['1: a', '2: b']],
    ['- Group ¶     - [ ] one ¶ \t- [ ] two', ['1: one', '2: two']],
    ['- one ¶   - a detail ¶ - two ✅ ¶ - ~~three~~', ['1: one', '2 done: two ✅', 'line 4 is struck through']],
    ['1. one ¶ 1. two (after 1) ¶ ¶ ## Done ¶ - three ¶ ## Notes ¶ - a note', ['1: one', '2: two <1', '3 done: three']],
    ['- [ ] a ¶ ## Bugs ¶ - it crashes ¶ ## Players ¶ - two at most', ['1: a', '2: it crashes']],
    ['- [ ] a ¶ - Note: mind the units ¶ - [ ] b', ['1: a', '2: b']],
    ['- [ ] ~~Redis~~ Use Postgres ¶ - [ ] Deferred rendering', ['1: ~~Redis~~ Use Postgres', '2: Deferred rendering']],
    ['- [ ] Cart ¶   - [x] totals ¶   - then add tax', ['1: Cart']],
    ['- [ ] Cart ¶   - [ ] ~~coupons~~ ¶ - [ ] Pay ¶   - [ ] cash (later)', ['1: Cart', '2: Pay']],
    ['- a ¶ - Done ¶   - b ¶ - Notes ¶   - c', ['1: a', '2 done: Done']],
    ['## Decisions ¶ - [x] a ¶ ## Work ¶ - [ ] b (depends on 1)', ['1 done: a', '2: b <1']],
    ['- [ ] 3.11 support ¶ - [ ] 3.12 support', ['3.11: support', '3.12: support']],
    ['### UI-1 Looks ¶ - [ ] UI-1.1 a ¶ - [ ] UI-1.2 b', ['UI-1.1: a', 'UI-1.2: b']],
    ['# Ideas ¶ - [ ] a', ['1: a']],
    ['## Phase 3: Deferred rendering ¶ - [ ] a ¶ ## Blocked users ¶ - [ ] b', ['1: a', '2: b']],
    ['## Legend ¶ - [ ] open ¶ - [-] in progress ¶ ## Work ¶ - [-] a', ['1: a']],
    ['### [x] one ¶ Words. ¶ ### [ ] two ¶ - a step', ['1 done: one', '2: two']],
    ['## BUG-1: one ¶ **Status:** fixed ¶ ## BUG-2: two ¶ - [ ] a ¶ - [ ] b', ['BUG-1 done: one', 'BUG-2: two']],
    ['# Add a chart ¶ ## Acceptance criteria ¶ - [ ] has axes ¶ - [ ] has a title', ['1: Add a chart']],
    ['# Todo ¶ ## The path ¶ It is wrong. ¶ ¶ Steps: ¶ - find it ¶ - move it', ['1: The path']],
    [
      '| ID | Task | Status | Depends on | ¶ |-|-|-|-| ¶ | 1 | one | ✅ | | ¶ | 2 | two | todo | 1 | ¶ | 3 | three | ⏳ | 2 |',
      ['1 done: one', '2: two <1', '3: three <2'],
    ],
  ])('%s', reads);
});

describe('words that only look like a state, a name or a heading for notes', () => {
  test.each([
    'Skip: empty lines',
    'Handle the (completed) event',
    'Show [blocked] in the list',
    'Rename the tab to DONE',
    'Replace ok with ✅',
    'Set the width (fixed 200px)',
    '~~Redis~~ -> Postgres',
    '~~a~~ and keep ~~b~~',
    'UTF-8 support',
    'Retry (after 2 seconds)',
  ])('%s is a task', (title) => reads(`- [ ] ${title}`, [`1: ${title}`]));

  test.each(['History', 'Format', 'Status', 'Chart legend', 'Dreamcast port', 'Now / Later', 'Open and completed'])(
    'a box under "%s" is a task',
    (heading) => reads(`- [ ] a ¶ ## ${heading} ¶ - [ ] b`, ['1: a', '2: b']),
  );

  test.each(['Release notes', 'Config files', 'Dependencies', 'Import and archive', 'Skip, pause and resume'])(
    'an order under "%s" is a task',
    (heading) => reads(`- a ¶ ## ${heading} ¶ - Add b`, ['1: a', '2: Add b']),
  );

  test.each([
    ['- a ¶ ## CLI commands ¶ - paging', ['1: a', 'line 2 heads bullets that are read as notes']],
    ['- a ¶ ## Technical details ¶ - paging', ['1: a']],
    ['## Order page ¶ 1. [ ] a ¶ 2. [ ] b', ['1: a', '2: b']],
    ['## Stage a demo ¶ - [ ] a ¶ ## Stage B ¶ - [ ] b', ['1: a', '2: b']],
  ])('%s', reads);

  test.each(['Test that login should fail with a bad password', 'Test the red button', 'Repair the failing test'])(
    '%s is not joined with the next step',
    (title) => reads(`- [ ] 1.1 ${title} ¶ - [ ] 1.2 b`, [`1.1: ${title}`, '1.2: b <1.1']),
  );
});

describe('what is skipped', () => {
  test.each([
    ['- [ ] ~~b~~', 'is struck through'],
    ['- [ ] <del>b</del>', 'is struck through'],
    ['- [ ] ~~b~~ replaced by a', 'is struck through'],
    ['## Not for now ¶ - [ ] b', 'stands under "Not for now"'],
    ['Parser: ¶ - Add b', 'is no task here, so the agents get it as a note'],
    ['- [ ] b (deferred to v2)', 'is marked "deferred to v2"'],
    ['- [ ] STOP. Wait for the user to add keys', 'waits for a person'],
    ['- [ ] BLOCKED: b', 'is marked "BLOCKED"'],
    ['- [ ] b (blocked by legal review)', 'is blocked by "legal review"'],
    ['- [ ] b ✅', 'is called done, though its box is open'],
    ['- [-] b', 'has the box [-], which is read as cancelled'],
    ['- [ ]', 'is a box without text'],
    ["## Won't do ¶ - [ ] b", `stands under "Won't do"`],
    ['## Out of scope ¶ - b', 'stands under "Out of scope"'],
    ['Future work: ¶ - [ ] b', 'stands under "Future work:"'],
    ['¶ Later ¶ - [ ] b', 'stands under "Later"'],
    ['## Critères de validation ¶ - [ ] b', 'is no task here, so the agents get it as a note'],
    ['## Done ¶ - [ ] b', 'stands under a heading for finished work'],
    ['## Definition of done ¶ - [ ] b', 'is no task here, so the agents get it as a note'],
    ['¶ An example. ¶ ¶     - [ ] b', 'is in a code block'],
    ['<!-- - [ ] b -->', 'is in a comment'],
    ['> - [ ] b', 'is in a quotation'],
  ])('%s %s', (rest, reason) => {
    const text = lines(`- [ ] a ¶ ${rest}`);
    expect(outline(text)).toEqual(['1: a', `line ${text.split('\n').length} ${reason}`]);
  });

  test('a status may stand right below the first line', () => {
    reads('- [ ] a ¶   Status: blocked ¶ - [ ] b', ['2: b', 'line 1 is marked "blocked"']);
  });

  test('a task waits for deferred work, and starts without cancelled work', () => {
    const text = '- [ ] a (later)\n- [ ] ~~b~~\n- [ ] c (after 1)\n- [ ] d (after 2)\n- [ ] e (after 3)';
    expect(outline(text).slice(0, 1)).toEqual(['4: d']);
    expect(outline(text).slice(3)).toEqual([
      'line 3 waits for 1, which is skipped',
      'line 5 waits for 3, which is skipped',
    ]);
    expect(read(text).warnings).toEqual(['4 depends on 2, which is struck through. It starts without that.']);
  });
});

describe('dependencies', () => {
  const needsOfLast = (rest: string) =>
    read(lines(`- [ ] Add schema ¶ - [ ] Read and write ¶ - [ ] c${rest}`)).tasks[2].needs;

  test.each([
    [' ¶   Depends on: 1', ['1']],
    [' ¶   - **Depends on:** #1, #2', ['1', '2']],
    [' ¶   Depends on: ¶   - 1 ¶   - 2', ['1', '2']],
    [', depends on 1', ['1']],
    [', after 1', ['1']],
    [' ¶ ¶ Depends on: 1', ['1']],
    [' ¶ - Depends on: 1', ['1']],
    [' ¶ ## Dependencies ¶ - Task 3 depends on 2', ['2']],
    [' (depends on #1 #2)', ['1', '2']],
    [' (depends on 1; 2)', ['1', '2']],
    [' (after #1)', ['1']],
    [' (blocked by 2)', ['2']],
    [' (depends on Add schema)', ['1']],
    [' (depends on "read and write")', ['2']],
    [' (depends on tasks 1 ¶   and 2)', ['1', '2']],
    [' (depends on 1-2)', ['1', '2']],
    [' (after the previous task)', ['2']],
    [', with all of the above', ['1', '2']],
    [' ¶   No longer depends on #1', []],
    [" (doesn't depend on 1)", []],
    [' ~~(depends on 1)~~', []],
    [' ¶   Depends on: none', []],
    [' (depends on how the vote goes)', []],
    [': retry after 2 seconds, which needs 1 timer', []],
    [' (after login)', []],
    [' ¶   ``` ¶   depends on 1 ¶   ```', []],
  ])('c%s needs %j', (rest, needs) => expect(needsOfLast(rest)).toEqual(needs));

  test.each([
    ['- [ ] #2 a ¶ - [ ] #7 b ¶ - [ ] #9 c (depends on #2)', ['2: a', '7: b', '9: c <2']],
    ['- [ ] #12 a ¶ - [ ] b ¶ - [ ] c (depends on 2)', ['12: a', '2: b', '3: c <2']],
    ['- [ ] Task 2: a ¶ - [ ] b ¶ - [ ] c (depends on Task 2)', ['2: a', 'line-2: b', '3: c <2']],
    ['## A ¶ 1. [ ] a ¶ 2. [ ] b ¶ ## B ¶ 1. [ ] c ¶ 2. [ ] d (depends on 1)', ['1: a', '2: b', '3: c', '4: d <3']],
    ['## A ¶ - [ ] 1. a ¶ ## B ¶ - [ ] 1. b ¶ - [ ] 2. c (depends on 1)', ['1: a', '2: b', '3: c <2']],
    ['## Phase 1 ¶ - [ ] a ¶ - [ ] b ¶ ## Phase 2 ¶ - [ ] c ¶ - [ ] d', ['1: a', '2: b', '3: c <1 <2', '4: d <1 <2']],
    ['## Parser ¶ - [ ] a ¶ - [ ] b ¶ ## Printer (depends on Parser) ¶ - [ ] c', ['1: a', '2: b', '3: c <1 <2']],
    ['## v0.9 ¶ - a ¶ ## v0.10 ¶ - b ¶ ## Other ¶ - c', ['1: a', '2: b <1', '3: c']],
    ['# A ¶ ## Phase 1 ¶ - a ¶ ## Phase 2 ¶ - b ¶ # B ¶ ## Phase 1 ¶ - c', ['1: a', '2: b <1', '3: c']],
    ['# Next steps ¶ ## 1. a ¶ Words. ¶ ## 2. b ¶ Words.', ['1: a', '2: b <1']],
    ['- [ ] Import, part 1 ¶ - [ ] Import, part 2', ['1: Import, part 1', '2: Import, part 2 <1']],
  ])('%s', reads);
});

describe("the tools' lists", () => {
  test.each([
    ['- [x] 1. a ¶ - [-] 2. b ¶ - [ ] 3. c', ['1 done: a', '2: b <1', '3: c <2']],
    [
      '- [ ] 1. Cart ¶ - [ ] 1.1 Totals ¶ - [ ] 1.2 Tax ¶ - [ ] 2. Pay ¶   - [ ] 2.1 Card',
      ['1.1: Totals', '1.2: Tax <1.1', '2.1: Card <1.2'],
    ],
    ['- [ ] 1. Cart ¶   - sum up ¶ - [ ]* 1.1 Tests ¶ - [ ] 2. Pay', ['1: Cart', '2: Pay <1', 'line 3 is optional']],
    [
      '## 1. A ¶ - [ ] 1.1 a ¶ - [ ] 1.2 b [P] ¶ - [ ] 1.3 (P) c ¶ ## 2. B ¶ - [ ] 2.1 d',
      ['1.1: a', '1.2: b [P] <1.1', '1.3: (P) c <1.1', '2.1: d <1.2 <1.3'],
    ],
    [
      '- [ ] 1.1 a ¶ - [ ] 1.2 b ¶ - [ ] 2. Check ¶ - [ ] 3.1 c ¶ ## Graph ¶ ```json ¶ {"waves": [{"tasks": ["1.1", "1.2"]}, {"tasks": ["3.1"]}]} ¶ ```',
      ['1.1: a', '1.2: b', '2: Check <1.1 <1.2', '3.1: c <2'],
    ],
    [
      '- [ ] 1.1 Write a failing test ¶ - [ ] 1.2 Mend it ¶ - [ ] 1.3 c',
      ['1.1: Write a failing test + Mend it', '1.3: c <1.1'],
    ],
    [
      '## Phase 3.2: Tests First ¶ They MUST FAIL. ¶ - [ ] T001 a ¶ ## Phase 3.3: Core ¶ - [ ] T002 b ¶ ## Phase 3.4: Polish ¶ - [ ] T003 c',
      ['phase-3.2: Tests First + Core', 'phase-3.4: Polish <phase-3.2'],
    ],
    ['## Phase 1: Tests ¶ - [ ] T001 a ¶ ## Extras ¶ - [ ] T002 b', ['phase-1: Tests', '2: Extras <phase-1']],
    [
      '## Task 1: a ¶ - [ ] x ¶ ## Task 2 ¶ Only words. ¶ ## Post-Completion ¶ - [ ] deploy',
      ['1: a', '2: Task 2 <1', 'line 6 is no task here, so the agents get it as a note'],
    ],
  ])('%s', reads);

  test.each(['@fix_plan.md', 'openspec/changes/a/tasks.md'])('%s is a chain', (name) => {
    expect(outline('## High Priority\n- [ ] a\n## Low Priority\n- [ ] b', name)).toEqual(['1: a', '2: b <1']);
  });

  test("spec-kit's steps are a chain where it has left out the phases and the boxes", () => {
    const text = '## Guidance\n- [P] runs in parallel\n### Setup\nT001. a\nT002. b';
    expect(outline(text, 'specs/a/tasks.md')).toEqual(['T001: a', 'T002: b <T001']);
  });

  test('the last open part of a container does what the container asks for itself', () => {
    const text = '- [ ] 1. Cart\n  - keep it in a cookie\n- [ ] 1.1 Totals\n- [ ] 1.2 Tax\n- [ ] 2. Pay';
    expect(whoIsTold(text, 'in a cookie')).toEqual(['Totals', 'Tax']);
    expect(whoIsTold(text, 'Also do what that asks for')).toEqual(['Tax']);
  });
});

test.each([
  ['- [ ] a ¶ - [ ] b ¶ ## Notes ¶ - MIND', ['a', 'b']],
  ['## A ¶ - [ ] a ¶ ## B ¶ - [ ] b ¶ ## Technical details ¶ MIND', ['a', 'b']],
  ['## A ¶ - [ ] a ¶ ### Notes ¶ MIND ¶ ## B ¶ - [ ] b', ['a']],
  ['## A ¶ - [ ] a ¶ ¶ MIND ¶ ## B ¶ - [ ] b', ['a']],
  ['- [ ] a ¶ MIND: ¶ - [ ] b ¶ - [ ] c ¶ Other: ¶ - [ ] d', ['b', 'c']],
  ['- [ ] a ¶ **MIND** ¶ - [ ] b', ['b']],
  ['A: ¶ - [ ] a ¶ ¶ B: ¶ - [ ] b ¶ ¶ MIND', ['a', 'b']],
  ['- [ ] a ¶ and MIND ¶ - [ ] b', ['a']],
  ['# MIND ¶ ## A ¶ - [ ] a ¶ # Other ¶ - [ ] b', ['a']],
  ['- [x] MIND ¶   - [ ] a ¶ - [ ] b', ['a']],
  ['## A ¶ - [ ] a ¶ ## Out of scope ¶ - MIND', ['a']],
  ['### Task 1: a ¶ - [ ] x ¶ ### Task 2: b ¶ - [ ] y ¶ ## Technical Details ¶ MIND', ['a', 'b']],
])('the note in %s reaches %j', (text, titles) => expect(whoIsTold(lines(text), 'MIND')).toEqual(titles));

test.each([
  ['- [ ] a ¶ - b ¶ - [ ] c', ':2: this bullet has no box'],
  ['- [ ] a ¶ - Docs: write the guide', ':2: this bullet has no box'],
  ['- [ ] a ¶ - [ ] b (after 7)', ':2: this task waits for "7"'],
  [
    '- [ ] 1.1 a (depends on 1.2) ¶ - [ ] 1.2 b',
    ':1: these tasks wait for each other: 1.1 → 1.2 → 1.1 (line 1 says so; the steps follow each other)',
  ],
  ['## A ¶ - [ ] a ¶ ## B ¶ - Add b ¶ - Fix c', ':4: this bullet reads like a task'],
  ['- [ ] a ¶ ``` ¶ - [ ] b', ':2: this code fence is not closed'],
  ['- [ ] a ¶   ~~~ ¶ - [ ] quoted ¶   ~~~ ¶ - [ ] b', ':2: this code fence is not closed'],
  ['- [ ] a ¶ <!-- ¶ - [ ] b', ':2: this comment is not closed'],
  ['- [ ] a ¶ <<<<<<< ours ¶ - [ ] b', ':2: a merge conflict starts here'],
  ['- [ ] a ¶ - [!] b', ':2: the box [!] means different things'],
  ['- [ ] a ¶ - [ ] b ¶   Depends on: Add shcema', ':3: this task waits for "Add shcema", which is no task'],
  ['- [ ] #5 a ¶ - [ ] #6 b (depends on #1)', ':2: this task waits for "#1"'],
  [
    '## A ¶ 1. [ ] a ¶ ## B ¶ 1. [ ] b ¶ ## C ¶ 7. [ ] c (depends on 1)',
    ':6: "1" may mean the task on line 2 or that on line 4',
  ],
  ['```markdown ¶ - [ ] a ¶ ```', ':2: the list holds no task to start. The one on this line is in a code block'],
  ['tasks: ¶   - id: a ¶     task: b', ':1: this is YAML or JSON'],
  ['{ ¶ "tasks": [] }', ':1: this is YAML or JSON'],
  ['## Step 1: a ¶ Words. ¶ ## Checklist ¶ - [ ] a', ':1: this heading may be a task'],
  ['- [ ] 1.1 a ¶ - [ ] 1.2 b ¶ ## At the end ¶ - [ ] all is well', ':4: this box has no number'],
  ['Only words.', ':1: found no tasks. Write each as "- [ ] text". `chaperone backlog plan'],
  [
    '# Game ¶ ## Eras ¶ There are two. ¶ - old ¶ ## Maps ¶ There is one. ¶ - big',
    ':4: this may be a task or a description',
  ],
  ['| Feature | Linux | ¶ |-|-| ¶ | a | planned | ¶ ¶ - b', ':1: this table may hold tasks'],
  ['| Task | Status | ¶ |-|-| ¶ | a | 50% |', ':3: "50%" is no state'],
  [
    Array.from({ length: 60 }, (_, depth) => `${'  '.repeat(depth)}- [x] a`).join('\n'),
    ':1: this item is nested over 30',
  ],
])('refuses %s', (text, message) => expect(() => read(lines(text))).toThrow(`list.md${message}`));

test.each([
  ['-[ ] a', '-[x] b'],
  ['[ ] a', '[x] b'],
  ['• [] a', '• [X] b'],
  ['– [ ] a', '– [✓] b'],
  ['☐ a', '☑ b'],
  ['\x1b[31m- [ ] a\x1b[0m', '- \x1b[32m[x]\x1b[0m b'],
  ['-\u00a0[\u00a0]\u00a0a', '-\u00a0[x]\u00a0b'],
  ['- \\[ \\] a', '- \\[x\\] b'],
  ['* **[ ] a**', '+ [x]: b'],
  ['\t- [ ] a', '\t- [ x] b'],
])('%j and %j are an open and a ticked box', (open, ticked) => {
  expect(outline(`To do:\n${open}\n${ticked}`)).toEqual(['1: a', '2 done: b']);
});

test('a list past its limits is refused before it is parsed', () => {
  expect(() => read('- [ ] a\n'.repeat(1_000_000))).toThrow('list.md:1: the file is over the limit of 4 MB');
  expect(() => read('- a\n'.repeat(1_000_000))).toThrow('list.md:100001: the list is over the limit of 100000 lines');
  expect(() => read(`${'word '.repeat(60_000)}\n- [ ] a`)).toThrow(
    'the notes for all tasks are over the limit of 256 KB',
  );
});
