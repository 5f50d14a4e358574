// The one search for known secrets in a run's work. The verdict, the patch and `merge` all go by it.
import { basename, join, relative } from 'node:path';
import type { Secret } from '../core/secret-values.js';
import type { Snapshot } from '../core/snapshots.js';
import { oneLine } from '../core/text.js';
import { isWithin } from '../system/within.js';
import { type GitOptions, gitText } from '../workspace/git.js';
import { readTree } from '../workspace/index-entries.js';
import { foldersAbove, readablePath } from '../workspace/paths.js';
import { type Difference, listDifferences } from '../workspace/store/diff.js';
import { fromProjectPath, toProjectPath, userOf } from '../workspace/store/shadow.js';
import type { Store } from '../workspace/store/store.js';
import { objectOf } from '../workspace/trees.js';
import { findCommitted } from './committed.js';
import type { InGit } from './in-git.js';
import { readObjects } from './objects.js';
import { hideInText, searchFor } from './occurrences.js';

const MOST_NAMED = 20;

export interface Searched extends InGit {
  snapshot: Snapshot;
  /** The ids of the commits that the agent made. */
  commits: string[];
}

export interface Leaks {
  /** One sentence for each place where the work adds a secret. They hold no value. */
  places: string[];
  /** The values that a patch of the work may show, also in a line that it removes or leaves as it was. */
  inPatch: string[];
  traces: Trace[];
}

/** Where a secret stands in the text of a git object. */
export interface Trace extends Pick<Secret, 'name' | 'file'> {
  object: string;
  start: number;
  end: number;
}

/** How often a text holds each value. */
type Counts = Map<string, number>;

interface Sighting {
  value: string;
  place: string;
  /** The git objects of which one holds it. */
  objects: string[];
}

type Count = (text: string) => Counts;
type Span = Pick<Snapshot, 'tree' | 'from'>;

/** A value that the starting commit holds is in the repository already, so the work cannot leak it. */
export async function findLeaks(store: Store, searched: Searched, known: Secret[]): Promise<Leaks> {
  if (known.length === 0) return { places: [], inPatch: [], traces: [] };
  const { snapshot, commits, elsewhere } = searched;
  const count = counterOf(known);
  const { added, shown } = await searchFiles(store, snapshot, count);
  // A secret that the work itself brought, such as a key that it made for a test, is not the user's.
  const isOwn = ({ value, file }: Secret): boolean =>
    added.some((each) => each.value === value && join(store.project, each.place) === file);
  const users = known.filter((secret) => !isOwn(secret));
  const sightings = [
    ...added,
    ...findStagedFiles(store, snapshot, users),
    ...(await findInIndex(store, searched, count)),
    ...(await findInCommits(store, commits, count)),
  ];
  for (const ref of new Set(elsewhere.map((commit) => commit.ref))) {
    const ids = elsewhere.flatMap((commit) => (commit.ref === ref ? commit.id : []));
    sightings.push(...(await findInCommits(store, ids, count, ` on ${ref}`)));
  }

  const seen = new Set([...shown, ...sightings.map(({ value }) => value)]);
  const secrets = withoutCommitted(
    store,
    users.filter(({ value }) => seen.has(value)),
  );
  const values = [...new Set(secrets.map(({ value }) => value))];
  return {
    places: describeSightings(sightings, secrets, store.project),
    inPatch: values.filter((each) => shown.includes(each)),
    traces: await traceAll(store, secrets, sightings),
  };
}

/** A sentence for each sighting of one of these secrets. */
export function describeSightings(sightings: Sighting[], secrets: Secret[], project: string): string[] {
  const values = [...new Set(secrets.map(({ value }) => value))];
  const places = sightings.flatMap(({ value, place }) => {
    const secret = secrets.find((each) => each.value === value);
    return secret ? `${oneLine(hideInText(place, values))} holds ${describe(secret, project)}.` : [];
  });
  return [...new Set(places)].slice(0, MOST_NAMED);
}

/**
 * What a daemon writes for the run counts as the user's and leaves the diff, so those changes are searched too. They get
 * a warning only, since the agent must not be sent to mend the user's files.
 */
export async function warnOfSecretsOutsideDiff(store: Store, { from }: Span, known: Secret[]): Promise<string[]> {
  if (from === undefined || known.length === 0) return [];
  const { added } = await searchFiles(store, { tree: from }, counterOf(known));
  const secrets = withoutCommitted(
    store,
    known.filter(({ value }) => added.some((each) => each.value === value)),
  );
  const values = secrets.map(({ value }) => value);
  const warnings = added.flatMap(({ value, place }) => {
    const secret = secrets.find((each) => each.value === value && each.file !== join(store.project, place));
    const file = oneLine(hideInText(place, values));
    return secret ? `${file} is not in the patch, but now holds ${describe(secret, store.project)}.` : [];
  });
  return [...new Set(warnings)].slice(0, MOST_NAMED);
}

/** The values of those secrets that the changed files add. */
export async function listAdded(store: Store, span: Span, secrets: Secret[]): Promise<string[]> {
  return (await searchFiles(store, span, counterOf(secrets))).added.map(({ value }) => value);
}

async function searchFiles(
  store: Store,
  { from, tree }: Span,
  count: Count,
): Promise<{ added: Sighting[]; shown: string[] }> {
  const differences = await listDifferences(store, from ?? store.baseline.tree, tree);
  const inBlobs = await countIn(
    store,
    differences.flatMap(({ blobs }) => blobs),
    count,
  );
  const foldersOf = (path: string): string[] => [
    tree,
    ...foldersAbove(fromProjectPath(store, path)).map((folder) => `${tree}:${readablePath(folder)}`),
  ];
  const inNames = differences.flatMap(({ change: { path, status } }) =>
    status === 'added'
      ? [...count(path).keys()].map((value) => ({ value, place: path, objects: foldersOf(path) }))
      : [],
  );
  const all = [...inBlobs.values(), ...differences.map(({ change }) => count(change.path))];
  return {
    added: [...differences.flatMap(({ change, blobs }) => findAdded(change.path, blobs, inBlobs)), ...inNames],
    shown: all.flatMap((counts) => [...counts.keys()]),
  };
}

async function countIn(store: Store, blobs: string[], count: Count): Promise<Map<string, Counts>> {
  const inBlobs = new Map<string, Counts>();
  for await (const [id, text] of readObjects(store, blobs)) inBlobs.set(id, count(text));
  return inBlobs;
}

export function counterOf(secrets: Secret[]): Count {
  const searches = new Map(secrets.map(({ value }) => [value, searchFor(value)]));
  const any = new RegExp([...searches.values()].map(({ source }) => source).join('|'), 'm');
  return (text) => {
    const counts = any.test(text) ? [...searches].map(([value, search]) => ({ value, hits: text.match(search) })) : [];
    return new Map(counts.flatMap(({ value, hits }) => (hits ? [[value, hits.length]] : [])));
  };
}

function findAdded(place: string, blobs: Difference['blobs'], inBlobs: Map<string, Counts>): Sighting[] {
  const [before, after = new Map<string, number>()] = blobs.map((blob) => inBlobs.get(blob));
  return [...after].flatMap(([value, times]) =>
    times > (before?.get(value) ?? 0) ? { value, place, objects: [blobs[1]] } : [],
  );
}

/** The index keeps a version that was staged before the file was mended, and the user's next commit would take that. */
async function findInIndex(store: Store, { staged, snapshot }: Searched, count: Count): Promise<Sighting[]> {
  const inStaged = await countIn(
    store,
    staged.map(({ blob }) => blob),
    count,
  );
  const holders = staged.filter(({ blob }) => inStaged.get(blob)?.size);
  if (holders.length === 0) return [];
  const atStart = await readTree(store, snapshot.from ?? store.baseline.tree);
  const versions = holders.map(({ path, blob }) => ({ path, blob, old: objectOf(atStart.get(path) ?? '') }));
  const inOld = await countIn(
    store,
    versions.flatMap(({ old }) => old || []),
    count,
  );
  const inBlobs = new Map([...inStaged, ...inOld]);
  return versions.flatMap(({ path, blob, old }) => {
    const name = readablePath(path);
    return findAdded(inIndex(name.startsWith(store.prefix) ? toProjectPath(store, path) : name), [old, blob], inBlobs);
  });
}

function inIndex(path: string): string {
  return `${path}, which is now in git's index,`;
}

/** A snapshot leaves out a file that was ignored at the start, but the user's next commit would not. */
function findStagedFiles({ project }: Store, { leftOut }: Snapshot, secrets: Secret[]): Sighting[] {
  return leftOut
    .filter(({ reason }) => reason === 'ignored_at_start')
    .flatMap(({ path }) =>
      secrets
        .filter(({ file }) => file === join(project, path))
        .map(({ value }) => ({ value, place: inIndex(path), objects: [] })),
    );
}

/** A commit keeps a secret that a later one removes. Its message and the names of its files count too. */
async function findInCommits(store: Store, commits: string[], count: Count, where = ''): Promise<Sighting[]> {
  if (commits.length === 0) return [];
  const input = [...commits, ...store.record.tips.map((tip) => `^${tip}`), ''].join('\n');
  const listing = await gitText(['rev-list', '--objects', '--ignore-missing', '--stdin'], { ...userOf(store), input });
  return findInObjects(userOf(store), listing, count, (id, path) =>
    path === undefined
      ? `The message of commit ${id.slice(0, 12)}${where}`
      : `In a commit of the run${where}, ${path || 'a file name'}`,
  );
}

/** `listing` is that of `git rev-list --objects`, in which a commit has no path. */
export async function findInObjects(
  repository: GitOptions,
  listing: string,
  count: Count,
  placeOf: (id: string, path: string | undefined) => string,
): Promise<Sighting[]> {
  const names = new Map([...listing.matchAll(/^(\w+)(?: (.*))?$/gm)].map(([, id = '', path]) => [id, path]));
  const sightings: Sighting[] = [];
  for await (const [id, text] of readObjects(repository, [...names.keys()])) {
    const place = placeOf(id, names.get(id));
    for (const value of count(text).keys()) sightings.push({ value, place, objects: [id] });
  }
  return sightings;
}

/** One trace for each spelling of a value. */
async function traceAll(store: Store, secrets: Secret[], sightings: Sighting[]): Promise<Trace[]> {
  const traces = new Map<string, Trace>();
  for (const { value, name, file } of secrets) {
    const objects = sightings.flatMap((sighting) => (sighting.value === value ? sighting.objects : []));
    for await (const [object, text] of readObjects(store, objects)) {
      for (const { 0: spelling, index: start } of text.matchAll(searchFor(value))) {
        if (!traces.has(spelling)) traces.set(spelling, { name, file, object, start, end: start + spelling.length });
      }
    }
  }
  return [...traces.values()];
}

function withoutCommitted(store: Store, secrets: Secret[]): Secret[] {
  const head = store.record.repository?.head;
  if (head === undefined) return secrets;
  const values = secrets.map(({ value }) => value);
  const committed = findCommitted(userOf(store), head, values);
  return secrets.filter(({ value }) => !committed.has(value));
}

function describe({ name, file }: Secret, project: string): string {
  if (file === undefined) return name === '' ? 'the token of a notice' : `the value of the variable ${oneLine(name)}`;
  const source = oneLine(isWithin(project, file) ? relative(project, file) : basename(file));
  return name === '' || name === basename(file)
    ? `a secret from ${source}`
    : `the value of ${oneLine(name)} from ${source}`;
}
