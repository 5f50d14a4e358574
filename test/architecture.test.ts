import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from './support/cli.js';

const source = join(repository, 'src');

/** The order of the folders is the one that the docs give. */
const layers = [...readFileSync(join(repository, 'docs/architecture.md'), 'utf8').matchAll(/^\| `([\w-]+)[/.]/gm)].map(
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
      file: name.startsWith('.') ? join(dirname(path), name).replace(/\.js$/, '.ts') : undefined,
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

test('the state machine, the profiles and the core import nothing that could touch the world', () => {
  const pure = ['supervisor', 'profiles', 'core'];
  expect(imports.filter(({ path, target }) => pure.includes(layerOf(path)) && !pure.includes(target))).toEqual([]);
});

test('no files import each other in a circle, even for a type or inside one folder', () => {
  const importsOf = new Map<string, string[]>();
  for (const { path, file } of imports) if (file) importsOf.set(path, [...(importsOf.get(path) ?? []), file]);
  const finished = new Set<string>();
  function circlesFrom(path: string, trail: string[]): string[] {
    if (trail.includes(path)) return [[...trail.slice(trail.indexOf(path)), path].join(' → ')];
    if (finished.has(path)) return [];
    const circles = (importsOf.get(path) ?? []).flatMap((next) => circlesFrom(next, [...trail, path]));
    finished.add(path);
    return circles;
  }
  expect([...importsOf.keys()].flatMap((path) => circlesFrom(path, []))).toEqual([]);
});

test('a run knows Claude Code only through the contract', () => {
  expect(imports.filter(({ path, target }) => layerOf(path) === 'run' && target === 'claude')).toEqual([]);
});

test('every source file that the docs name exists', () => {
  const text = readFileSync(join(repository, 'docs/architecture.md'), 'utf8');
  const named = [...text.matchAll(/`((?!test\/)\w+\/[\w/-]+\.ts)`/g)].map(([, path]) => path);
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter((path) => !existsSync(join(source, path)))).toEqual([]);
});
