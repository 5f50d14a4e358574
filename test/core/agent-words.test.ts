import { expect, test } from 'vitest';
import { readWords } from '../../src/core/agent-words.js';

test.each([
  ['STATUS: blocked Entries or bytes?', 'Entries or bytes?', []],
  ['I added the cache.\n\n**STATUS: blocked** — Entries or bytes?', 'Entries or bytes?', ['I added the cache.']],
  ['**Status: blocked: entries or bytes?**', 'entries or bytes?', []],
  ['> `STATUS: blocked`\n\nWhich?\n- `a`\n- b', 'Which?\n- `a`\n- b', []],
  ['STATUS: blocked - `size` is unclear', '`size` is unclear', []],
  ['Entries or bytes?\n\n## STATUS: blocked.', 'Entries or bytes?', []],
  ['I used UTC.\n\nWhich?\nSTATUS: blocked on that', 'I used UTC.\n\nWhich?\n\non that', ['I used UTC.']],
  ['The service is gone.\nNOTES: none\nSTATUS: blocked', 'The service is gone.', []],
  ['NOTES:\n- I used UTC.\n\nWhich?\n\nSTATUS: blocked', 'Which?', ['I used UTC.']],
  ['Which? Final status: blocked', 'Which? Final status: blocked', []],
  ['STATUS: blocked', 'The agent says that it is blocked, and gives no reason.', []],
  ['The ticket had status: blocked.\nSTATUS: complete', null, ['The ticket had status: blocked.']],
])('the question of %j', (message, question, notes) => expect(readWords(message)).toMatchObject({ question, notes }));

test.each([
  ['Done.\n\nNOTES:\n- One,\n  wrapped.\n2. Two.\n\nThree.\nSTATUS: complete', ['One,\n  wrapped.', 'Two.', 'Three.']],
  ['Done.\n**Notes:** `a` stays.\nSTATUS: complete', ['`a` stays.']],
  ['## Notes\r\n\r\n* One\r\n\r\n## Tests\r\nAll pass.', ['One']],
  ['Done.\nNOTES: none\nSTATUS: complete', []],
  ['Done.\n**NOTES:**\n- _None._', []],
  ['NOTES: None of the docs changed.', ['None of the docs changed.']],
  ['NOTES: 未实现缓存', ['未实现缓存']],
  ['I assumed UTC.\nCOMMIT MESSAGE: fix: x\nSTATUS: complete', ['I assumed UTC.']],
  ['I added:\n```yaml\nNotes: a\n```\nSTATUS: complete', ['I added:\n```yaml\nNotes: a\n```']],
  ['STATUS: incomplete - the lexer is left', ['the lexer is left']],
  ['STATUS: complete', []],
])('the notes of %j', (message, notes) => expect(readWords(message).notes).toEqual(notes));

test.each([
  ['COMMIT MESSAGE:\n```text\nfix: a\n\nNotes: b\n```\nBye.\nSTATUS: complete', 'fix: a\n\nNotes: b'],
  ['**Commit message:** `fix: use `a``\n\n**Status:** complete', 'fix: use `a`'],
  ['COMMIT MESSAGE:\n\n    fix: a\n\n    Why.\nNOTES: none', 'fix: a\n\nWhy.'],
  ['Done.\n```\nCOMMIT MESSAGE:\nfix: a\n```\nBye.', 'fix: a'],
  ['COMMIT MESSAGE:\n```\nfix: a\nSTATUS: complete', 'fix: a'],
  ['COMMIT MESSAGE:\nstatus: complete the table\nSTATUS: complete', 'status: complete the table'],
  ['COMMIT MESSAGE: (unchanged)\nSTATUS: complete', undefined],
  ['The commit message: I wrote none.', undefined],
])('the commit message of %j', (message, expected) => expect(readWords(message).commitMessage).toBe(expected));

test.each([
  'STATUS: complete\n\nNOTES:\n- Cards with `status: blocked` are hidden',
  'STATUS: complete\n\nNOTES:\n- Cards with status: blocked are hidden',
  'STATUS: complete\n\nCOMMIT MESSAGE:\n```\nfeat: filter by status: blocked\n```',
  'The file now reads:\n```yaml\nstatus: blocked\n```',
])("the project's own status is no claim of the agent's: %j", (message) => {
  expect(readWords(message).question).toBeNull();
});

test.each([
  ['COMMIT MESSAGE: (unchanged from before)', undefined],
  ['COMMIT MESSAGE: no change needed', undefined],
  ['COMMIT MESSAGE:\nHere is the message:\n```\nfix: a\n```', 'fix: a'],
  ['COMMIT MESSAGE (updated):\n```\nfix: a\n```', 'fix: a'],
  ['**Suggested commit message:**\n```\nfix: a\n```', 'fix: a'],
  ['New commit message: fix: a', 'fix: a'],
  ['COMMIT MESSAGE:\n```\nfix: a\n\n```sh\nmake\n```\nAnd more.\n```\nBye.', 'fix: a\n\n```sh\nmake\n```\nAnd more.'],
])('talk about the commit message is not the message: %j', (message, expected) => {
  expect(readWords(`${message}\n\nSTATUS: complete`).commitMessage).toBe(expected);
});
