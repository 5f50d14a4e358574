import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { bareEnvironment, repository } from '../support/cli.js';
import { tempDir } from '../support/temp.js';
import { expectKept, inputsOf, promisesOf, shapeOf } from './facts.js';

const read = (path: string) => readFileSync(join(repository, path), 'utf8');
const schema = (name: string) => JSON.parse(read(`schemas/${name}.schema.json`));
const manifest = JSON.parse(read('package.json'));

test('settings, policies and results keep their keys, and verdicts their reasons', () => {
  expectKept('schemas.txt', {
    'chaperone.yaml': inputsOf(schema('settings')),
    // Under POLICIES the same keys come again.
    'a policy': inputsOf(schema('policy')).filter((fact) => !fact.includes('$.POLICIES.')),
    'result.json': promisesOf(schema('result')),
  });
});

test('the package keeps its paths, and the action its inputs and outputs', () => {
  const { inputs, outputs } = parse(read('action.yml'));
  expectKept('package.txt', {
    'package.json': [
      `name ${manifest.name}`,
      ...Object.keys(manifest.bin).map((name) => `command ${name}`),
      ...Object.keys(manifest.exports).map((path) => `exports ${path}`),
    ],
    'shipped files': ['schemas', 'policies']
      .filter((folder) => manifest.files.includes(folder))
      .flatMap((folder) => readdirSync(join(repository, folder)).map((name) => `${folder}/${name}`)),
    'action.yml': [
      ...Object.keys(inputs).map((name) => `input ${name}`),
      ...Object.keys(inputs).flatMap((name) => (inputs[name].required ? [`requires ${name}`] : [])),
      ...Object.keys(outputs).map((name) => `output ${name}`),
    ],
  });
});

test('the library keeps its exports, and what they return', async () => {
  const library = await import(join(repository, manifest.exports['.'].default));
  const cwd = tempDir({ 'policy.yaml': 'extends: balanced\ndeny: [frobnicate]\n' });
  const policy = library.loadPolicy('policy.yaml', { cwd });
  const decisions = ['ls', { tool: 'Bash', input: { command: 'frobnicate' }, cwd }].map((call) =>
    library.judge(policy, call, { project: cwd }),
  );
  const events = [];
  const result = await library.supervise({
    ...{ task: 'Do the task', cwd, verify: 'true', claude: join(cwd, 'missing'), env: bareEnvironment() },
    onEvent: (event) => events.push(event),
  });

  expect([...decisions.map(({ decision }) => decision), result.reason]).toEqual(['allow', 'deny', 'claude_not_found']);
  expectKept('library.txt', {
    exports: shapeOf({ ...library }),
    loadPolicy: shapeOf({ name: policy.name }),
    judge: shapeOf(decisions),
    supervise: shapeOf(result),
    onEvent: shapeOf(events.map(({ type, at }) => ({ type, at }))),
  });
});

test('a program written against the released types still compiles', async () => {
  const compilerOptions = { strict: true, noEmit: true, module: 'NodeNext', target: 'ES2023', types: [] };
  const folder = tempDir({
    'program.mts': read('test/fixtures/release/program.mts'),
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['program.mts'] }),
    [`node_modules/${manifest.name}/package.json`]: read('package.json'),
  });
  const tsc = (...args: string[]) => execa(join(repository, 'node_modules/.bin/tsc'), args, { reject: false });
  const types = join(folder, 'node_modules', manifest.name, 'dist/types');
  const emitted = await tsc('-p', join(repository, 'tsconfig.types.json'), '--noCheck', '--outDir', types);
  expect(emitted).toMatchObject({ stdout: '', exitCode: 0 });
  expect(await tsc('-p', folder, '--skipLibCheck')).toMatchObject({ stdout: '', exitCode: 0 });
});
