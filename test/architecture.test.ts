import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENT_NAMES } from '../src/core/agent-names.js';
import { repository } from './support/cli.js';

const source = join(repository, 'src');

/** The order of the folders is the one that the docs give. */
const layers = [...readFileSync(join(repository, 'docs/architecture.md'), 'utf8').matchAll(/^\| `([\w-]+)[/.]/gm)].map(
  ([, name]) => name,
);
const layerOf = (path: string) => path.split(/[/.]/)[0];

const sources = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.ts'));
const read = (path: string) => readFileSync(join(source, path), 'utf8');

const imports = sources.flatMap((path) =>
  [...read(path).matchAll(/(?:^(?:import|export|\}).* from |\bimport\()'([^']+)'/gm)].map(([, name]) => ({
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

const ADAPTERS: string[] = [...AGENT_NAMES];

test('only agents/ and demo/ import an adapter, and no adapter imports another', () => {
  const across = imports.filter(
    ({ path, target }) => ADAPTERS.includes(target) && ![target, 'agents', 'demo'].includes(layerOf(path)),
  );
  expect(across).toEqual([]);
});

test('only the entry point imports the profile of a single agent', () => {
  const ownerOf = (path = '') => /^profiles\/(\w+)\//.exec(path)?.[1];
  const direct = imports.filter(
    ({ path, file }) => ownerOf(file) && ownerOf(file) !== ownerOf(path) && path !== 'profiles/profiles.ts',
  );
  expect(direct).toEqual([]);
});

test("Codex's adapter is loaded only when it is named", () => {
  const atStart = sources.filter((path) => /^(?:import|export|\}) (?!type ).*from '(\.\.\/)+codex\//m.test(read(path)));
  expect(atStart).toEqual([]);
});

/** Users' scripts and stored runs rely on these. */
const RELEASED_NAMES = /claudeArg|claude-arg|claude_not_found|claude_[*$\\]|\.claude_signal|\(claude-\)\?chaperone/g;

/** Each file that has to name an agent, with all that it may say. */
const OTHER_MENTIONS: Record<string, RegExp> = {
  // The agents' names, and the settings and flags that name their programs.
  'core/agent-names.ts': /'(claude|codex)'/g,
  'core/settings.ts': /^ {2}(claude|codex)\?:/gm,
  'config/table.ts': /^ {2}(claude|claudeArg|codex): .*/gm,
  'cli/commands/demo.ts': /\bclaude\b|the Claude Code to run/g,
  // Tables in core/, which lies below the profiles.
  'core/generated.ts': /\.claude \.codex/g,
  'core/fold-result.ts': /npm install -g @anthropic-ai\/claude-code@latest/g,
  'core/secret-values.ts': /'ANTHROPIC_API_KEY'/g,
};

test('nothing outside the adapters names an agent or its maker', () => {
  const mentions = sources
    .filter((path) => ![...ADAPTERS, 'profiles', 'agents', 'demo'].includes(layerOf(path)))
    .flatMap((path) => {
      const text = read(path)
        .replace(OTHER_MENTIONS[path] ?? '', '')
        .replace(RELEASED_NAMES, '');
      return text.match(/^.*(claude|anthropic|codex|openai).*$/gim)?.map((line) => `${path}: ${line.trim()}`) ?? [];
    });
  expect(mentions).toEqual([]);
});

test('every source file that the docs name exists', () => {
  const text = readFileSync(join(repository, 'docs/architecture.md'), 'utf8');
  const named = [...text.matchAll(/`((?!test\/)\w+\/[\w/-]+\.ts)`/g)].map(([, path]) => path);
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter((path) => !existsSync(join(source, path)))).toEqual([]);
});
