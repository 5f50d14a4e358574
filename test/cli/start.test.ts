import { cpSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { bareEnvironment, cliPath, repository } from '../support/cli.js';
import { tempDir } from '../support/temp.js';

const options = () => ({ env: bareEnvironment(), extendEnv: false });

test("V8 takes the build's bytecode", async () => {
  const probe = `import { script } from ${JSON.stringify(cliPath)}; console.log(script.cachedDataRejected);`;
  const { stdout } = await execa(
    process.execPath,
    [join(tempDir({ 'a.mjs': probe }), 'a.mjs'), '--version'],
    options(),
  );
  expect(stdout.split('\n')).toContain('false');
});

test('the command works with bytecode that is of no use', async () => {
  const copy = tempDir();
  for (const name of ['dist', 'package.json']) cpSync(join(repository, name), join(copy, name), { recursive: true });
  symlinkSync(join(repository, 'node_modules'), join(copy, 'node_modules'));
  const cache = readdirSync(join(copy, 'dist')).find((name) => name.endsWith('.cache'));
  writeFileSync(join(copy, 'dist', cache), 'not bytecode');
  expect((await execa(process.execPath, [join(copy, 'dist/cli.js'), '--help'], options())).stdout).toContain('Usage:');
});
