import { describe, expect, it } from 'vitest';
import { prose } from '../../src/report/markdown-text.js';
import { withoutMentions } from '../../src/report/no-mentions.js';

describe.each(['commit', 'markdown'] as const)('withoutMentions in a %s', (kind) => {
  it.each([
    ['Fixes #12', 'Fixes issue #12'],
    ['fix: #12 and CLOSED:#13', 'fix: issue #12 and CLOSED: issue #13'],
    ['closes owner/my_repo.js#3', 'closes issue owner/my_repo.js#3'],
    ['resolves GH-4', 'resolves issue GH-4'],
    ['`Resolved\n#4`', '`Resolved\nissue #4`'],
    ['**Fixes** #4', '**Fixes** issue #4'],
    ['Close https://github.com/o/r/issues/5', 'Close issue https://github.com/o/r/issues/5'],
    ['Ask @octocat (or `@hubot`)', 'Ask @\u200boctocat (or `@\u200bhubot`)'],
  ])('turns %j into %j, once', (text, expected) => {
    expect(withoutMentions(text, kind)).toBe(expected);
    expect(withoutMentions(expected, kind)).toBe(expected);
  });

  it.each([
    'fix(parser): count entries, see #12',
    'fix: handle a prefix #12',
    'Add fixtures#2',
    'Co-authored-by: Ann <ann@example.com>',
    'Pin vitest@4 and close the file',
  ])('leaves %j alone', (text) => {
    expect(withoutMentions(text, kind)).toBe(text);
  });
});

it('keeps a scoped package in a commit, and mentions no team in Markdown', () => {
  expect(withoutMentions('Bump @types/node', 'commit')).toBe('Bump @types/node');
  expect(withoutMentions('Ask @acme/core', 'markdown')).toBe('Ask @\u200bacme/core');
});

it('sees through the escapes of Markdown', () => {
  expect(withoutMentions(prose('Fixes #1, closes https://github.com/o/r/issues/2'), 'markdown')).toBe(
    'Fixes issue \\#1, closes issue https\\://github.com/o/r/issues/2',
  );
});
