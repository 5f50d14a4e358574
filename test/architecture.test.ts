import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from './support/cli.js';

const source = join(repository, 'src');

/** The order of the folders is the one that the docs give. Biome rules out circles. */
const layers = [...readFileSync(join(repository, 'docs/architecture.md'), 'utf8').matchAll(/^\| `(\w+)[/.]/gm)].map(
  ([, name]) => name,
);
const layerOf = (path: string) => path.split(/[/.]/)[0];

const imports = readdirSync(source, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts'))
  .flatMap((path) =>
    [
      ...readFileSync(join(source, path), 'utf8').matchAll(/(?:^(?:import|export|\}).* from |\bimport\()'([^']+)'/gm),
    ].map(([, name]) => ({
      path,
      target: name.startsWith('.') ? layerOf(join(dirname(path), name)) : name,
    })),
  );

test('the docs list every folder', () => {
  expect(layers.toSorted()).toEqual(readdirSync(source).map(layerOf).sort());
});

test('imports point down the list', () => {
  const upward = imports.filter(
    ({ path, target }) => layers.includes(target) && layers.indexOf(target) < layers.indexOf(layerOf(path)),
  );
  expect(upward).toEqual([]);
});

test('the state machine and the core import nothing that could touch the world', () => {
  const pure = ['supervisor', 'core'];
  expect(imports.filter(({ path, target }) => pure.includes(layerOf(path)) && !pure.includes(target))).toEqual([]);
});
