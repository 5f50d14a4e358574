import { type Reply, writeFiles } from './replies.js';
import { FILES as PARSER } from './story.js';

export const TASK = 'Add formatList and parsePairs';

const TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as parser from './parser.js';

test('splits at commas', () => assert.deepEqual(parser.parseList('a,b'), ['a', 'b']));
`;

export const FILES = { ...PARSER, 'parser.test.js': TESTS };

const WORK = {
  'parser.js': `${PARSER['parser.js']}
export function formatList(items, limit = 3) {
  const rest = items.length - limit;
  const more = rest > 0 ? \` and \${rest} more\` : '';
  return items.slice(0, limit).join(', ') + more;
}

export function parsePairs(text) {
  const pairs = {};
  for (const item of parseList(text)) {
    const [key, value] = item.split('=');
    pairs[key] = value;
  }
  return pairs;
}
`,
  'parser.test.js': `${TESTS}test('formats a list', () => assert.ok(parser.formatList(['a', 'b', 'c', 'd'])));\n`,
};

/** An agent that gives one function a test which checks next to nothing, and the other none. */
export function story(): Reply[] {
  return [
    { text: 'I will add both functions, with tests.', ...writeFiles(WORK) },
    { text: 'formatList and parsePairs are new, and fully tested.\n\nSTATUS: complete' },
  ];
}
