import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chaperone } from '../support/cli.js';
import { tempDir } from '../support/temp.js';

test('a task file in Windows-1252 is refused with the cure', async () => {
  const cwd = tempDir({ 'task.txt': Buffer.from('Fix the caf\xe9', 'latin1') });
  const stderr = expect.stringMatching(/task\.txt:1: .*Windows-1252.*Save it as UTF-8/);
  expect(await chaperone(['run', '-f', 'task.txt'], { cwd })).toMatchObject({ exitCode: 2, stderr });
});

test('a project whose path is not UTF-8 is refused with the cause', async () => {
  const root = tempDir();
  const folder = Buffer.from(`${root}/caf\xe9`, 'latin1');
  mkdirSync(folder);
  symlinkSync(folder, join(root, 'link'));
  const refused = { exitCode: 2, stderr: expect.stringContaining('is not valid UTF-8') };
  expect(await chaperone(['run', 'task'], { cwd: join(root, 'link') })).toMatchObject(refused);
  expect(await chaperone(['-C', folder.toString(), 'run', 'task'], { cwd: root })).toMatchObject(refused);
});

test.each([
  ['policy.yaml', 'extends: balanced\ndeny:\n  - write: Verträge/**\n', ['policy', 'lint', '--policy', 'policy.yaml']],
  ['chaperone.yaml', 'verify: "true"\nprotect:\n  - Verträge/**\n', ['run', 'task']],
  ['TODO.md', '# Tasks\n\n- [ ] Verträge prüfen\n', ['backlog', 'run', '--dry-run', 'TODO.md']],
])('%s in Windows-1252 is refused by its name and line', async (name, text, args) => {
  const cwd = tempDir({ [name]: Buffer.from(text, 'latin1') });
  const stderr = expect.stringContaining(`${name}:3: the file is not valid UTF-8`);
  expect(await chaperone(args, { cwd })).toMatchObject({ exitCode: 2, stderr });
});
