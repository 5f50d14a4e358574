import { expect, test } from 'vitest';
import { type LineEvidence, unknownEvidence } from '../../src/core/evidence.js';
import { createMask } from '../../src/core/mask.js';
import { publishToGithub } from '../../src/report/github.js';
import { renderDiff } from '../../src/report/html/changes.js';
import { renderJunit } from '../../src/report/junit.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { listMarks } from '../../src/report/marks.js';
import { renderPatch } from '../../src/report/patch.js';
import { fromRoot, moveMarks } from '../../src/report/place-marks.js';
import { renderText } from '../../src/report/text.js';
import { aResult, aRunFolder } from './support.js';

const LINES: LineEvidence = {
  untested: [{ file: 'sum.js', from: 5, to: 5, how: 'unnoticed', mutant: 'the other sign' }],
  hints: [{ file: 'sum.js', line: 7, detail: 'It compares with 42.' }],
  unexamined: [{ file: 'sum.js', from: 7, to: 9, why: 'time ran out' }],
};
const result = aResult('verified', {
  evidence: { ...unknownEvidence(''), level: 'partial', summary: 'Partly proven', ...LINES },
  review: { verdict: 'approve', findings: '', requirements: [{ text: 'Add up', done: 'sum.js', tested: null }] },
});
const patchAt = (line: number, last = 'e') =>
  `diff --git a/app/sum.js b/app/sum.js\n+++ b/app/sum.js\n@@ -1,3 +${line},6 @@\n old\n-gone\n+a\r└ b\n+c\n+d\n old\n+${last}\n`;
const marks = fromRoot(listMarks(LINES), 'app/');

test.each([renderText, renderMarkdown, renderJunit])('%o lists the lines and what the task asks for', (render) => {
  expect(render(result)).toMatch(
    /Untested.*sum.js:5.*the other sign.*Hint.*sum.js:7.*42.*Not examined.*sum.js:7-9.*time ran out.*Add up \(done: sum.js; no test found\)/s,
  );
});

test('a terminal marks the added lines of a project in a subfolder, and loses no mark', () => {
  const stray = { ...marks[0], file: 'other.js' };
  expect(
    renderPatch(patchAt(4), false, [...marks, stray])
      .split('\n')
      .slice(3),
  ).toEqual([
    '   old',
    '  -gone',
    '! +a',
    '! └ b',
    '└ Untested: app/sum.js:5: the tests also pass with the other sign',
    '  +c',
    '? +d',
    '└ Hint: app/sum.js:7: It compares with 42.',
    '   old',
    '~ +e',
    '└ Not examined: app/sum.js:7-9: time ran out',
    '└ Untested: other.js:5: the tests also pass with the other sign',
    '',
  ]);
});

test('the page marks the same lines', () => {
  const { patch } = aRunFolder({ 'changes.patch': patchAt(4) });
  const { source } = renderDiff(result, patch, { mask: createMask({}), harnessOf: () => undefined, prefix: 'app/' });
  const marked = [...source.matchAll(/class="marked (\w+)" data-new="(\d+)"/g)].map(
    ([, tone, line]) => `${tone} ${line}`,
  );
  expect(marked).toEqual(['warn 5', 'alarm 7', 'plain 9']);
});

test('marks follow lines that other work has moved, and never go to other lines', () => {
  expect(moveMarks(marks, patchAt(4), patchAt(14)).map(({ from, to }) => `${from}-${to}`)).toEqual([
    '15-15',
    '17-17',
    '17-19',
  ]);
  expect(moveMarks(marks, patchAt(4), patchAt(4, 'other'))).toEqual([]);
});

test("an annotation names its file from the repository's root, and the name sets no property", () => {
  const lines: string[] = [];
  publishToGithub(
    result,
    { GITHUB_ACTIONS: 'true' },
    (line) => lines.push(line),
    () => 'a,line=1::\n%/',
  );
  expect(lines[1]).toMatch(
    /^::notice title=Chaperone untested,file=a%2Cline=1%3A%3A %25\/sum.js,line=5,endLine=5::In the/,
  );
});

test('a line of code cannot pass for the start of a binary patch', () => {
  const patch = 'diff --git a/a.js b/a.js\n@@ -0,0 +1,2 @@\n+// \rGIT binary patch\n+hidden();\n';
  expect(renderPatch(patch, false)).toContain('+hidden();');
});
