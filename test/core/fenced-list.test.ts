import { expect, test } from 'vitest';
import { findFencedList } from '../../src/core/fenced-list.js';

const LIST = 'tasks:\n  - Do it\n';
const WITH_FENCES = 'tasks:\n- |\n  Run:\n  ```sh\n  npm test\n  ```\n  STATUS: blocked\n';
const fenced = (text: string, language = 'yaml', marks = '```') => `${marks}${language}\n${text}${marks}`;

test.each([
  ['after prose', `Here it is.\n\n${fenced(LIST)}\nSTATUS: complete`, LIST],
  ['without a language', fenced(LIST, ''), LIST],
  ['in tildes', fenced(LIST, 'YML', '~~~~'), LIST],
  ['with CRLF and controls', fenced(LIST).replaceAll('\n', '\r\n').replace('Do', 'D\u202eo'), LIST],
  ['indented', fenced(LIST).replace(/^/gm, '   '), LIST],
  ['after other blocks', `${fenced('ls\n', 'sh')}\n${fenced('on: push\n')}\n${fenced(LIST)}`, LIST],
  ['with fences in a task', fenced(WITH_FENCES), WITH_FENCES],
])('a list is found %s', (_, message, text) => {
  expect(findFencedList(message)).toMatchObject({ text, problem: undefined });
});

test.each([
  [LIST, 'no fenced block'],
  [`\`\`\`yaml\n${LIST}`, 'cut short'],
  [`\`\`\`yaml\n${WITH_FENCES}`, 'cut short'],
  [`${fenced(LIST)}\n${fenced(LIST)}`, 'in one block'],
  [`${fenced(LIST)}\n${fenced('  - And this\n')}`, 'in one block'],
  [fenced('tasks:\n- |\n  Run:\n```\nnpm test\n```\n- And this\n'), 'in one block'],
  [fenced('- [ ] Do it\n'), 'not YAML with the key'],
  [fenced(LIST, 'json'), 'not YAML with the key'],
])('%j may not be the whole list', (message, problem) => {
  expect(findFencedList(message).problem).toContain(problem);
});

test('the prose has other code, and nothing of the list', () => {
  const question = `Which?\n${fenced('ls\n', 'sh')}`;
  expect(findFencedList(`${question}\n${fenced(WITH_FENCES)}`).prose).toBe(question);
});
