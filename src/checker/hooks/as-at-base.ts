// Work must not get round a hook by changing it. So the hooks are shown a tree in which their own files are the base's.

import { basename, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { entriesOf, realPathOf } from '../../system/look-at.js';
import { readText } from '../../system/read-text.js';
import { isWithin } from '../../system/within.js';
import { type GitOptions, gitText } from '../../workspace/git.js';
import { readablePath } from '../../workspace/paths.js';
import {
  type Entry,
  editTree,
  isSubmodule,
  listTreeChanges,
  objectOf,
  type TreeChange,
} from '../../workspace/trees.js';
import { type Hooks, scriptsFolder } from './find.js';
import { findStarted } from './started-scripts.js';

/** The files that tell a manager of hooks what to run, in any folder. */
const CONFIGURATION = [
  /^\.pre-commit-config\.ya?ml$|^prek\.toml$/,
  /^\.?lefthook(-local)?\.(ya?ml|toml|jsonc?)$/,
  /^\.(husky|commitlint|lintstaged)rc(\.\w+)?$|^(husky|commitlint|lint-staged)\.config\.\w+$/,
  /^\.?(simple-git-hooks|nano-staged)\.\w+$/,
  /^\.(gitlint|overcommit\.yml|cz\.\w+)$/,
];
const SCRIPT_FOLDERS = ['.lefthook', '.git-hooks'];

/** What does the same in a `package.json`. */
const MANIFEST_KEYS = [
  'husky',
  'simple-git-hooks',
  'pre-commit',
  'gitHooks',
  'lint-staged',
  'nano-staged',
  'commitlint',
];

type Manifest = Record<string, unknown>;

/** `tree`, with the hooks, the scripts that they start and their configuration taken from the base. */
export async function withHooksOfBase(repository: GitOptions, hooks: Hooks, tree: string): Promise<string> {
  const own = listOwnPaths(repository.cwd, hooks);
  const edits: TreeChange[] = [];
  for (const change of await listTreeChanges(repository, tree, hooks.base)) {
    const path = readablePath(change.path);
    // A link in place of a folder above would replace the file too.
    const isOwn = own.some((each) => isWithin(`/${each}`, `/${path}`) || isWithin(`/${path}`, `/${each}`));
    if (isOwn || isConfiguration(basename(path))) edits.push(change);
    else if (basename(path) === 'package.json')
      edits.push({ ...change, after: await withKeysOfBase(repository, change) });
  }
  return editTree(repository, tree, edits);
}

function isConfiguration(name: string): boolean {
  return CONFIGURATION.some((pattern) => pattern.test(name));
}

/** Files and folders, from the root. */
function listOwnPaths(root: string, { folder, inTree, names }: Hooks): string[] {
  const scripts = names.flatMap((name) => [join(folder, name), join(scriptsFolder(folder), name)]);
  const configurations = entriesOf(root).flatMap(({ name }) => (isConfiguration(name) ? join(root, name) : []));
  const manifest = parseManifest(readText(join(root, 'package.json')));
  const inManifest = JSON.stringify(MANIFEST_KEYS.map((key) => manifest?.[key]));
  const started = [...[...scripts, ...configurations].map(readText), inManifest].flatMap((text) =>
    findStarted(root, text),
  );
  // A hook is often a link to a script of the project.
  const files = [...scripts, ...started].flatMap((file) => [file, realPathOf(file) ?? file]);
  const folders = inTree === undefined || scriptsFolder(inTree) === '.' ? [] : [scriptsFolder(inTree)];
  return [
    ...SCRIPT_FOLDERS,
    ...folders,
    ...files.flatMap((file) => (isWithin(root, file) ? relative(root, file) : [])),
  ];
}

/** The rest of the manifest stays the work's, since it names the dependencies. */
async function withKeysOfBase(repository: GitOptions, { before: ofWork, after: ofBase }: TreeChange): Promise<Entry> {
  const [text, baseText] = await Promise.all([readEntry(repository, ofWork), readEntry(repository, ofBase)]);
  const [work, base] = [parseManifest(text), parseManifest(baseText)];
  if (MANIFEST_KEYS.every((key) => isDeepStrictEqual(work?.[key], base?.[key]))) return ofWork;
  if (!work) return ofBase;
  const mixed = { ...work, ...Object.fromEntries(MANIFEST_KEYS.map((key) => [key, base?.[key]])) };
  const input = `${JSON.stringify(mixed, null, /^[ \t]+/m.exec(text)?.[0])}\n`;
  return `100644 ${await gitText(['hash-object', '-w', '--stdin'], { ...repository, input })}`;
}

async function readEntry(repository: GitOptions, entry: Entry): Promise<string> {
  return entry === undefined || isSubmodule(entry) ? '' : gitText(['cat-file', 'blob', objectOf(entry)], repository);
}

function parseManifest(text: string): Manifest | undefined {
  try {
    const value: unknown = JSON.parse(text.trimStart());
    return typeof value === 'object' && value !== null ? (value as Manifest) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
