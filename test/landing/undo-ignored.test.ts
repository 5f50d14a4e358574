import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir } from '../support/temp.js';
import { landingProject } from './support.js';

async function runScript(before: string, script: string) {
  const place = landingProject({ '.gitignore': '.env\n*.db\ngallery\n' });
  place.sh(before);
  const result = await place.run(async (agent) => {
    await agent.edit({ 'b.txt': 'b\n' });
    await agent.within(() => place.sh(script));
    await agent.stop();
  });
  return { ...place, result };
}

test('removed data comes back with its permissions, and is not removed again by --redo', async () => {
  const { result, undo, read, project } = await runScript(
    'umask 077; echo A=1 > .env; echo rows > a.db',
    'rm .env; echo > a.db',
  );
  expect(await undo(result)).toMatchObject({ files: ['b.txt', '.env', 'a.db'] });
  expect([read('.env'), read('a.db'), statSync(join(project, '.env')).mode & 0o777]).toEqual([
    'A=1\n',
    'rows\n',
    0o600,
  ]);
  expect(await undo(result, { redo: true })).toMatchObject({ files: ['b.txt', 'a.db'] });
  expect([read('.env'), read('a.db')]).toEqual(['A=1\n', '\n']);
});

test('data that has changed since the run stays, and the rest is undone', async () => {
  const { result, undo, read, sh } = await runScript('echo a > a.db; echo b > b.db', 'echo run | tee a.db b.db');
  sh('echo later > a.db');
  const { files, notes } = await undo(result);
  expect([files, notes[0]]).toEqual([
    ['b.txt', 'b.db'],
    'The ignored a.db was not put back: it has changed since the run.',
  ]);
  expect(sh(`cat ${/^Your earlier version of a.db is in (.*)/.exec(notes[1])[1]}`)).toBe('a');
  expect([read('a.db'), read('b.db')]).toEqual(['later\n', 'b\n']);
});

test('data is not put back through a link that has taken the place of its folder', async () => {
  const elsewhere = tempDir();
  const { result, undo } = await runScript(
    'mkdir gallery; echo photo > gallery/a',
    `rm -r gallery; ln -s ${elsewhere} gallery`,
  );
  expect((await undo(result)).notes).toEqual([
    'The ignored gallery/a was not put back: gallery is in its way.',
    expect.stringContaining('Your earlier version of gallery/a is in'),
  ]);
  expect(readdirSync(elsewhere)).toEqual([]);
});
