import type { ModelRequest } from './model.js';
import { type Reply, writeFiles } from './replies.js';

export const LIST_NAME = 'TODO.md';
export const ANSWER = { task: '5', text: 'A comma and a space' };

const QUESTION = 'Should formatList join the items with a comma alone, or with a comma and a space?';

const LIST = `# Parser

- [ ] trim: Trim each item
- [ ] empty: Drop empty items
- [ ] Add parseNumbers (depends on trim)
- [ ] Parse quoted items
- [ ] Add formatList (depends on empty)
`;

const parser = (steps: string): string => `export function parseList(text) {\n  return text.split(',')${steps};\n}\n`;

function testOf(name: string, module: string, call: string, expected: string): string {
  return `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ${call.split('(')[0]} } from './${module}.js';

test('${name}', () => assert.deepEqual(${call}, ${expected}));
`;
}

export const FILES = {
  'package.json': '{ "name": "parser", "type": "module", "scripts": { "test": "node --test" } }\n',
  'parser.js': parser(''),
  'parser.test.js': testOf('splits at commas', 'parser', "parseList('a,b')", "['a', 'b']"),
  [LIST_NAME]: LIST,
};

const TRIM = '.map((item) => item.trim())';
const DROP = '.filter(Boolean)';

const done = (text: string): Reply => ({ text: `${text}\n\nSTATUS: complete` });

/** What each task's agent writes, and what it then says. */
const WORK: Record<string, [files: Record<string, string>, report: string]> = {
  trim: [
    { 'parser.js': parser(TRIM), 'trim.test.js': testOf('trims', 'parser', "parseList('a, b')", "['a', 'b']") },
    'parseList trims its items.\n\nNOTES: I took tabs and line breaks for spaces too.',
  ],
  empty: [
    {
      'parser.js': parser(DROP),
      'empty.test.js': testOf('drops empty items', 'parser', "parseList('a,,b')", "['a', 'b']"),
    },
    'parseList drops empty items.\n\nNOTES: none',
  ],
  3: [
    {
      'numbers.js':
        "import { parseList } from './parser.js';\n\nexport const parseNumbers = (text) => parseList(text).map(Number);\n",
      'numbers.test.js': testOf('parses numbers', 'numbers', "parseNumbers('1, 2')", '[1, 2]'),
    },
    'parseNumbers is new, in numbers.js.\n\nNOTES: none',
  ],
  4: [
    { 'quotes.test.js': testOf('keeps a quoted comma', 'parser', `parseList('"a,b"')`, "['a,b']") },
    'Quoted items should work now.',
  ],
  5: [
    {
      'format.js': "export const formatList = (items) => items.join(', ');\n",
      'format.test.js': testOf('formats', 'format', "formatList(['a', 'b'])", "'a, b'"),
    },
    'formatList is new, in format.js.\n\nNOTES: none',
  ],
};

/** Two agents change the same line, and the later one resolves the conflict. One calls its work done, and it is not.
 * One asks a question first. */
export function backlogStory(): (request: ModelRequest) => Reply {
  const begun = new Set<string>();
  return ({ conversation, news }) => {
    const id = /This is task (\S+) of the list/.exec(conversation)?.[1] ?? '';
    const [files, report] = WORK[id] ?? [{}, ''];
    if (news.includes('These files conflict'))
      return { text: 'Both changes belong here.', ...writeFiles({ 'parser.js': parser(TRIM + DROP) }) };
    if (id === ANSWER.task && !conversation.includes(ANSWER.text)) return { text: `${QUESTION}\n\nSTATUS: blocked` };
    if (begun.has(id)) return done(report);
    begun.add(id);
    return writeFiles(files);
  };
}
