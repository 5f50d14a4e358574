import { describe, expect, test } from 'vitest';
import { renderVerdict, renderWords } from '../../src/report/html/summary.js';
import { renderJunit } from '../../src/report/junit.js';
import { renderMarkdown } from '../../src/report/markdown.js';
import { renderText } from '../../src/report/text.js';
import { aResult } from './support.js';

const blocked = aResult('needs_answer', {
  question: 'Entries or bytes?',
  notes: ['I left the docs', 'I added the cache'],
  agentReport: 'I added the cache\nCOMMIT MESSAGE: feat: cache\nSTATUS: blocked Entries or bytes?',
});

describe('the question and the notes', () => {
  test.each([
    ['text', renderText(blocked)],
    ['Markdown', renderMarkdown(blocked)],
    ['HTML', renderVerdict(blocked).source + renderWords(blocked).source],
  ])('are each shown once in %s', (_name, report) => {
    for (const text of ['Entries or bytes?', ...blocked.notes]) expect(report.split(text)).toHaveLength(2);
    expect(report).not.toMatch(/STATUS|feat: cache/);
  });

  test('are properties in JUnit', () => {
    expect(renderJunit(blocked)).toMatch(/"question" value="Entries or bytes\?".*"notes" value="I left the docs • I/s);
  });

  test('a question at the end of a long message is on the screen', () => {
    const question = `${'Some words on the cache. '.repeat(70)}Entries or bytes?`;
    expect(renderText({ ...blocked, question }).replace(/\n {2}│/g, '')).toContain('Entries or bytes?');
  });
});
