import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, BrowserContextOptions } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createMask } from '../../src/core/mask.js';
import { REASONS } from '../../src/core/verdict.js';
import { renderHtml } from '../../src/report/html.js';
import { renderJunit } from '../../src/report/junit.js';
import { tempDir } from '../support/temp.js';
import {
  AWKWARD,
  aCheck,
  aFailedCheck,
  aResult,
  aResultFullOf,
  aRunFolder,
  jsonLines,
  launchChromium,
  STARTED_AT,
} from './support.js';

const header = { version: 2, width: 60, height: 8, timestamp: STARTED_AT / 1000 + 1 };
const screenAt = (seconds: number, text: string) => [seconds, 'o', `\x1b[2J\x1b[H${text}`];
const decisionAt = (seconds: number, decision: string, call: string) => {
  return { at: STARTED_AT + seconds * 1000, type: 'decision', decision, call, rule: 'a-rule', reason: 'A reason.' };
};
const files = {
  'journal.jsonl': jsonLines([decisionAt(11, 'allow', 'cat sum.js'), decisionAt(31, 'deny', 'sudo true')]),
  'terminal.cast': jsonLines([header, screenAt(10, 'first é'), screenAt(30, 'second'), screenAt(50, 'last')]),
  'changes.patch': 'diff --git a/sum.js b/sum.js\n--- a/sum.js\n+++ b/sum.js\n@@ -1 +1 @@\n-a - b\n+a + b\n',
};

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

async function open(html: string, options: BrowserContextOptions = {}) {
  const path = join(tempDir(), 'report.html');
  writeFileSync(path, html);
  const page = await browser.newPage(options);
  const complaints: string[] = [];
  onTestFinished(() => page.close());
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('request', (request) => request.isNavigationRequest() || complaints.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  const waitForScreen = (text: string) => page.locator('#player').getByText(text).waitFor();
  return { page, complaints, waitForScreen };
}

test('the replay opens on the last screen and jumps to the event that is clicked, with no request', async () => {
  const { page, complaints, waitForScreen } = await open(renderHtml(aResult(), aRunFolder(files)));
  await waitForScreen('last');
  await page.getByRole('button', { name: 'cat sum.js' }).click();
  await waitForScreen('first é');
  await page.getByRole('button', { name: 'sudo true' }).press('Enter');
  await waitForScreen('second');

  expect(await page.locator('[aria-current]').innerText()).toMatch(
    /0:31\s+denied\s+sudo true\s+A reason. Rule: a-rule/,
  );
  expect(await page.locator('#verdict').innerText()).toBe('PASS');
  expect(await page.locator('.figures').innerText()).toContain('$0.42');
  expect(await page.locator('.patch .added').allTextContents()).toEqual(['+a + b\n']);
  expect(complaints).toEqual([]);
});

test('follows the colour scheme, fits a phone, and can be read without scripts', async () => {
  const options = { javaScriptEnabled: false, viewport: { width: 375, height: 700 } };
  const { page } = await open(renderHtml(aResult('stalled'), aRunFolder(files)), options);
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  expect(await background()).toBe('rgb(244, 245, 247)');
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await background()).toBe('rgb(15, 18, 22)');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
  expect(await page.locator('#terminal').innerText()).toContain('reading sum.js');
});

test('what the run printed stays text', async () => {
  const folder = aRunFolder({
    'journal.jsonl': jsonLines([decisionAt(1, 'deny', AWKWARD)]),
    'terminal.cast': jsonLines([header, screenAt(1, '</script><!-- <img src=x>')]),
    'changes.patch': `${AWKWARD}\n`,
  });
  const { page, complaints, waitForScreen } = await open(renderHtml(aResultFullOf(AWKWARD, 'policy'), folder));
  await waitForScreen('</script><!-- <img src=x>');
  expect(await page.locator('img').count()).toBe(0);
  expect(await page.locator('script').count()).toBe(2);
  expect(await page.locator('#checks pre').innerText()).toContain('<script>document.title=1</script>');
  expect(complaints).toEqual([]);
});

test('torn and unknown lines are passed over', async () => {
  const folder = aRunFolder({
    'journal.jsonl': `{"at":1,"type":"later"}\n{"at":1,"type":"checked"}\n{"at\n${files['journal.jsonl']}{"at":`,
    'terminal.cast': `${files['terminal.cast']}[55,"o\n[60,"o","tor`,
  });
  const { page, complaints, waitForScreen } = await open(renderHtml(aResult(), folder));
  await waitForScreen('last');
  expect(await page.locator('#timeline .tag').allInnerTexts()).toEqual(['allowed', 'denied', 'PASS']);
  expect(complaints).toEqual([]);
});

test('a long recording keeps its end, and events still lead to their screens', async () => {
  const flood = Array.from({ length: 5000 }, (_, index) => [10 + index / 1000, 'o', '\r'.repeat(500)]);
  const cast = jsonLines([header, ...flood, screenAt(30, 'second'), screenAt(50, 'last')]);
  const { page, waitForScreen } = await open(renderHtml(aResult(), aRunFolder({ ...files, 'terminal.cast': cast })));
  await page.getByRole('button', { name: 'sudo true' }).click();
  await waitForScreen('second');
  expect(await page.locator('#terminal .note').first().innerText()).toMatch(/^The first 11s .* left out/);
});

test("a file tool's path is shown from the project, and a command as it was run", () => {
  const journal = jsonLines([
    { ...decisionAt(1, 'allow', 'Edit /project/src/sum.js'), tool: 'Edit' },
    { ...decisionAt(2, 'allow', 'cat /project/src/sum.js'), tool: 'Bash' },
  ]);
  const html = renderHtml(aResult(), aRunFolder({ 'journal.jsonl': journal }));
  expect(html).toContain('>Edit src/sum.js<');
  expect(html).toContain('>cat /project/src/sum.js<');
});

test('says which files are missing', () => {
  const html = renderHtml(aResult(), aRunFolder());
  for (const note of ['journal is missing', 'patch is missing', 'no recording']) expect(html).toContain(note);
  expect(html).not.toContain('<script');
});

test('of 10,000 calls it keeps every refusal and the last allowed ones', () => {
  const calls = Array.from({ length: 10_000 }, (_, index) => decisionAt(1, index % 20 ? 'allow' : 'deny', `n${index}`));
  const html = renderHtml(aResult(), aRunFolder({ 'journal.jsonl': jsonLines(calls) }));
  const shown = [...html.matchAll(/<span>n(\d+)/g)].map(([, index]) => Number(index));
  expect(shown).toEqual([...calls.keys()].filter((index) => index % 20 === 0 || index >= 9685));
  expect(html).toContain('Left out: 9200 earlier allowed calls.');
});

test('files of 256 MB make a small page that says what it left out', () => {
  const folder = aRunFolder(files);
  for (const path of [folder.journal, folder.recording, folder.patch]) truncateSync(path, 256 * 1024 * 1024);
  const html = renderHtml(aResult(), folder);
  expect(html.length).toBeLessThan(1024 * 1024);
  expect(html).toContain('The journal is too long');
  expect(html).toContain('Only the start of the patch');
});

test('the patch, which is stored unmasked, is masked', () => {
  const folder = aRunFolder({ 'changes.patch': '+key = "open-sesame-123"\n' });
  const html = renderHtml(aResult(), folder, createMask({ DEPLOY_TOKEN: 'open-sesame-123' }));
  expect(html).toContain('+key = &quot;[masked]&quot;');
});

// Here because the browser is the strict XML parser at hand.
describe('junit.xml', () => {
  async function parse(documents: string[]) {
    const { page } = await open('');
    const read = (xml: string) => {
      const root = new DOMParser().parseFromString(xml, 'application/xml');
      const suite = root.querySelector('testsuite');
      return {
        malformed: root.querySelector('parsererror')?.textContent,
        totals: ['tests', 'failures', 'errors'].map((name) => Number(suite?.getAttribute(name))),
        counted: ['testcase', 'failure', 'error'].map((name) => root.querySelectorAll(name).length),
      };
    };
    return Promise.all(documents.map((xml) => page.evaluate(read, xml)));
  }

  test('is red for every verdict but PASS, even when the checks passed', async () => {
    const expected = { PASS: [2, 0, 0], FAIL: [2, 1, 0], ESCALATE: [2, 0, 1], TIMEOUT: [2, 0, 1] };
    const results = Object.values(REASONS).flatMap((reasons) =>
      reasons.map((it) => aResult(it, { checks: [aCheck()] })),
    );
    expect(await parse(results.map(renderJunit))).toEqual(
      results.map(({ verdict }) => ({ totals: expected[verdict], counted: expected[verdict] })),
    );
  });

  test('is well-formed whatever the text holds', async () => {
    const everyUnit = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).join('');
    const documents = [AWKWARD, everyUnit].map((text) => renderJunit(aResultFullOf(text, 'checks_failed', 2)));
    expect(await parse(documents)).toEqual(documents.map(() => ({ totals: [3, 3, 0], counted: [3, 3, 0] })));
  });

  test('output cannot name a file for the CI system to attach', () => {
    const checks = [aFailedCheck({ outputTail: '[[ATTACHMENT|notes.txt]]' })];
    expect(renderJunit(aResult('checks_failed', { checks }))).not.toContain('[[ATTACHMENT|');
  });
});
