// Snapshots hold files as they lie on the disk, and `git apply` expects them as the user's repository would store them.
// This converts the changed files without running any program of that repository's.

import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fieldsOf, GitError, gitIfInRepository, gitText, readConfig } from '../git.js';
import { pathList } from '../paths.js';
import type { TreeChange } from '../trees.js';
import { editTree, listTreeChanges, objectOf, pathsOf, reversed, withScratchFolder, withWorkTree } from '../trees.js';
import { readBlobs } from './diff.js';
import { toProjectPath, userOf } from './shadow.js';
import type { Store } from './store.js';

/** The attributes by which git itself converts a file between the disk and the repository. */
const CONVERSIONS = ['text', 'crlf', 'eol', 'ident', 'working-tree-encoding'];
const LINK_MODE = '120000';

/** A file does not fit its rule, such as one that is not in its declared encoding. */
export class ConversionFailed extends Error {}

interface ChangedFile extends TreeChange {
  /** Its conversions, as a line of .gitattributes has them. */
  rules: string;
  filter?: string;
}

export interface PatchForm {
  from: string;
  to: string;
  /** Changes that the trees lack: only a filter's program, such as git-lfs, can make what git stores of these. */
  filtered: { path: string; filter: string }[];
}

export async function toPatchForm(store: Store, snapshot: string): Promise<PatchForm> {
  const changed = await listChanged(store, snapshot);
  const underFilter = changed.filter(({ filter }) => filter !== undefined);
  const toConvert = store.record.holdsConvertedFiles ? [] : changed.filter(({ filter, rules }) => !filter && rules);
  const converted = await convert(store, toConvert);
  const replacing = (side: 'before' | 'after'): TreeChange[] =>
    toConvert.map((file, at) => ({ path: file.path, before: file[side], after: converted[at]?.[side] }));
  return {
    from: await editTree(store, store.baseline.tree, replacing('before')),
    to: await editTree(store, snapshot, [...reversed(underFilter), ...replacing('after')]),
    filtered: underFilter.map(({ path, filter = '' }) => ({ path: toProjectPath(store, path), filter })),
  };
}

async function listChanged(store: Store, snapshot: string): Promise<ChangedFile[]> {
  if (snapshot === store.baseline.tree) return [];
  const user = { ...userOf(store), cwd: store.cwd };
  const changes = await listTreeChanges(store, store.baseline.tree, snapshot);
  const names = ['filter', ...CONVERSIONS];
  const [config, answers] = await Promise.all([
    readConfig(user, '^(core\\.autocrlf|filter\\..*\\.(clean|process))$').then((settings) => new Map(settings)),
    gitIfInRepository(['check-attr', '-z', '--stdin', ...names], { ...user, input: pathList(pathsOf(changes)) }).then(
      fieldsOf,
    ),
  ]);
  const autocrlf = /^(?:true|input|yes|on|1)$/i.test(config.get('core.autocrlf') ?? '') ? ['text=auto'] : [];
  return changes.map((change, at) => {
    if ([change.before, change.after].some((entry) => entry?.startsWith(LINK_MODE))) return { ...change, rules: '' };
    // Each answer is three fields: the path, the attribute and its value.
    const [filter, ...values] = names.map((_name, index) => answers[3 * (at * names.length + index) + 2]);
    const rules = CONVERSIONS.flatMap((name, index) => spell(name, values[index]));
    const hasLineEndRule = rules.some((rule) => /^-?(?:text|crlf|eol)\b/.test(rule));
    const hasProgram = config.has(`filter.${filter}.clean`) || config.has(`filter.${filter}.process`);
    return {
      ...change,
      rules: [...rules, ...(hasLineEndRule ? [] : autocrlf)].filter((rule) => !rule.startsWith('-')).join(' '),
      filter: hasProgram ? filter : undefined,
    };
  });
}

function spell(name: string, value = 'unspecified'): string[] {
  if (value === 'unspecified') return [];
  return [{ set: name, unset: `-${name}` }[value] ?? `${name}=${value}`];
}

async function convert(store: Store, files: ChangedFile[]): Promise<TreeChange[]> {
  if (files.length === 0) return [];
  const versions = files.flatMap(({ before, after, rules }) =>
    [before, after].flatMap((entry) => (entry ? [{ blob: objectOf(entry), rules }] : [])),
  );
  const input = files.map(({ before }) => `${before ? objectOf(before) : 'none'}\n`).join('');
  const [blobs, known] = await Promise.all([
    convertBlobs(store, versions),
    gitIfInRepository(['cat-file', '--batch-check'], { ...userOf(store), input }),
  ]);
  const converted = new Map(versions.map(({ blob, rules }, at) => [`${blob} ${rules}`, blobs[at]]));
  const isInRepository = known
    .toString()
    .split('\n')
    .map((line) => line.includes(' blob '));
  return files.map((file, at) => {
    const [before, after] = [file.before, file.after].map((entry) =>
      entry?.replace(objectOf(entry), (blob) => converted.get(`${blob} ${file.rules}`) ?? blob),
    );
    // A file that was committed before its rule was written is stored unconverted.
    return isInRepository[at] && before !== file.before ? file : { path: file.path, before, after };
  });
}

/** Lets git convert copies of the blobs, in a scratch repository whose only attributes are their own rules. */
function convertBlobs(store: Store, versions: { blob: string; rules: string }[]): Promise<string[]> {
  return withScratchFolder(async (folder) => {
    const gitDir = join(folder, 'git');
    for (const name of ['refs', 'info']) mkdirSync(join(gitDir, name), { recursive: true });
    for (const name of ['HEAD', 'config']) copyFileSync(join(store.gitDir, name), join(gitDir, name));
    const groups = [...new Set(versions.map(({ rules }) => rules))];
    writeFileSync(join(gitDir, 'info/attributes'), groups.map((rules, at) => `*.${at} ${rules}\n`).join(''));

    const contents = await readBlobs(
      store,
      versions.map(({ blob }) => blob),
    );
    const names = versions.map(({ blob, rules }) => `${blob}.${groups.indexOf(rules)}`);
    for (const [at, name] of names.entries()) {
      const content = contents[at];
      if (!content) throw new Error(`the store lacks the object ${name}`);
      writeFileSync(join(folder, name), content);
    }
    const env = {
      ...store.env,
      GIT_DIR: gitDir,
      GIT_INDEX_FILE: undefined,
      GIT_OBJECT_DIRECTORY: join(store.gitDir, 'objects'),
    };
    const scratch = withWorkTree({ ...store, env, input: `${names.join('\n')}\n` }, folder);
    try {
      return (await gitText(['hash-object', '-w', '--stdin-paths'], scratch)).split('\n');
    } catch (error) {
      const isMisfit = error instanceof GitError && /encod|BOM/.test(error.stderr);
      throw isMisfit ? new ConversionFailed(error.message, { cause: error }) : error;
    }
  });
}
