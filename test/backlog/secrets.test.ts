// A list may quote a secret. A local agent gets the text as written, and nobody else does.
import { describe, expect, test } from 'vitest';
import { askBacklog } from '../../src/backlog/ask.js';
import { coordinate } from '../../src/backlog/coordinate.js';
import { createBacklog } from '../../src/backlog/create.js';
import { gatherListSecrets } from '../../src/backlog/secrets.js';
import { maskJob, warnOfMaskedTasks } from '../../src/backlog/temporal/masking.js';
import { writeFiles } from '../support/temp.js';
import { backlogOf } from './stand-in.js';
import { task } from './world.js';

const [WORD, RANDOM, OTHER] = ['shopfront', 'q8Zr2LmX0vB7nT4cW9yK', 'h3Kp9XwQ2mZ7rB5nV8cT'];

describe.each([
  ['the environment', (_project, values) => values],
  [
    '.env',
    (project, values) =>
      writeFiles(project, {
        '.env': Object.entries(values)
          .map((pair) => pair.join('='))
          .join('\n'),
      }),
  ],
])('with secrets in %s', (_source, define) => {
  test('only a local agent gets them, also once they are defined nowhere', async () => {
    const list = `Use ${RANDOM}.\n\n- [ ] add-${WORD}\n`;
    const { project, env, request, executor, jobs, subjects } = await backlogOf(list, { rehearsal: false });
    const defined = { ...env, ...define(project, { DB_PASSWORD: WORD, API_KEY: RANDOM, NPM_TOKEN: OTHER }) };
    const backlog = await createBacklog(request, defined);
    await coordinate(backlog, { env, executor });
    const { reopened } = await askBacklog(
      backlog,
      { kind: 'reply', task: '1', text: `Try ${OTHER}` },
      { env: defined },
    );
    writeFiles(project, { '.env': '' });
    const result = await coordinate(reopened, { env, executor });

    const job = jobs.at(-1);
    for (const secret of [WORD, RANDOM, OTHER]) {
      expect(job.prompt).toContain(secret);
      expect(JSON.stringify([result, subjects(), maskJob(job, backlog)])).not.toContain(secret);
    }
    expect(job.message).toBe(`Try ${OTHER}`);
    expect((await gatherListSecrets(request, env)).mask(list), 'the next night').toBe(
      'Use [masked].\n\n- [ ] add-[masked]\n',
    );
  });
});

test.each([
  [`tasks:\n  - task: a\n    needs: ${RANDOM}\n`, 'needs "[masked]"'],
  [`tasks:\n  - task: a\n    verify: echo ${RANDOM}\n`, 'holds the value of API_KEY'],
  [`tasks:\n  - task: a\n    id: use-${RANDOM}\n`, 'id holds the value of API_KEY'],
])('%j is refused without the secret', async (list, message) => {
  const { project, env, request } = await backlogOf(list);
  writeFiles(project, { '.env': `API_KEY=${RANDOM}\n` });
  const refusal = createBacklog({ ...request, list: { ...request.list, name: 'list.yaml' } }, env);
  await expect(refusal).rejects.toThrow(message);
});

test('a password that is a plain word may be part of an id or of a path in a check', async () => {
  const { project, env, request } = await backlogOf(
    `tasks:\n  - task: a\n    id: add-${WORD}\n    verify: ls packages/${WORD}\n`,
  );
  writeFiles(project, { '.env': `DB_PASSWORD=${WORD}\n` });
  await expect(createBacklog(request, env)).resolves.toBeDefined();
});

test('the tasks that reach a worker altered are named', () => {
  const mask = (text: string) => text.replace(WORD, '[masked]');
  const tasks = [task('a'), task('b', [], { text: WORD }), task('c', [], { text: WORD, done: true })];
  expect(warnOfMaskedTasks({ introduction: '', tasks: [task('a')] }, mask)).toEqual([]);
  expect(warnOfMaskedTasks({ introduction: WORD, tasks }, mask)).toEqual([
    expect.stringContaining('which every task gets, and in task b.'),
  ]);
});
