// The one search for known secrets in a run's work. The verdict, the patch and `merge` all go by it.
import { basename, join, relative } from 'node:path';
import type { Secret } from '../core/secret-values.js';
import type { Snapshot } from '../core/snapshots.js';
import { oneLine } from '../core/text.js';
import { isWithin } from '../system/within.js';
import { gitText } from '../workspace/git.js';
import { type Difference, listDifferences } from '../workspace/store/diff.js';
import { userOf } from '../workspace/store/shadow.js';
import type { Store } from '../workspace/store/store.js';
import { findCommitted } from './committed.js';
import { readObjects } from './objects.js';
import { hideInText, searchFor } from './occurrences.js';

const MOST_NAMED = 20;

export interface Searched {
  snapshot: Snapshot;
  /** The ids of the commits that the agent made. */
  commits: string[];
}

export interface Leaks {
  /** One sentence for each place where the work adds a secret. They hold no value. */
  places: string[];
  /** The values that a patch of the work may show, also in a line that it removes or leaves as it was. */
  inPatch: string[];
}

/** How often a text holds each value. */
type Counts = Map<string, number>;

interface Sighting {
  value: string;
  place: string;
}

/** A value that the starting commit holds is in the repository already, so the work cannot leak it. */
export async function findLeaks(store: Store, { snapshot, commits }: Searched, known: Secret[]): Promise<Leaks> {
  if (known.length === 0) return { places: [], inPatch: [] };
  const count = counterOf(known);
  const differences = await listDifferences(store, snapshot.from ?? store.baseline.tree, snapshot.tree);
  const inBlobs = new Map<string, Counts>();
  const blobs = differences.flatMap((difference) => difference.blobs);
  for await (const [id, text] of readObjects(store, blobs)) inBlobs.set(id, count(text));

  const added = differences.flatMap((difference) => findAdded(difference, inBlobs, count));
  // A secret that the work itself brought, such as a key that it made for a test, is not the user's.
  const isOwn = ({ value, file }: Secret): boolean =>
    added.some((each) => each.value === value && join(store.project, each.place) === file);
  const users = known.filter((secret) => !isOwn(secret));
  const sightings = [...added, ...findStaged(store, snapshot, users), ...(await findInCommits(store, commits, count))];
  const shown = [...inBlobs.values(), ...differences.map(({ change }) => count(change.path))].flatMap((counts) => [
    ...counts.keys(),
  ]);

  const seen = new Set([...shown, ...sightings.map(({ value }) => value)]);
  const secrets = withoutCommitted(
    store,
    users.filter(({ value }) => seen.has(value)),
  );
  const values = [...new Set(secrets.map(({ value }) => value))];
  const places = sightings.flatMap(({ value, place }) => {
    const secret = secrets.find((each) => each.value === value);
    return secret ? `${oneLine(hideInText(place, values))} holds ${describe(secret, store.project)}.` : [];
  });
  return { places: [...new Set(places)].slice(0, MOST_NAMED), inPatch: values.filter((each) => shown.includes(each)) };
}

function counterOf(secrets: Secret[]): (text: string) => Counts {
  const searches = new Map(secrets.map(({ value }) => [value, searchFor(value)]));
  const any = new RegExp([...searches.values()].map(({ source }) => source).join('|'), 'm');
  return (text) => {
    const counts = any.test(text) ? [...searches].map(([value, search]) => ({ value, hits: text.match(search) })) : [];
    return new Map(counts.flatMap(({ value, hits }) => (hits ? [[value, hits.length]] : [])));
  };
}

function findAdded(
  { change, blobs }: Difference,
  inBlobs: Map<string, Counts>,
  count: (text: string) => Counts,
): Sighting[] {
  const [before, after = new Map<string, number>()] = blobs.map((blob) => inBlobs.get(blob));
  const inContent = [...after].filter(([value, times]) => times > (before?.get(value) ?? 0));
  const inName = change.status === 'added' ? count(change.path) : [];
  return [...inContent, ...inName].map(([value]) => ({ value, place: change.path }));
}

/** A snapshot leaves out a file that was ignored at the start, but the user's next commit would not. */
function findStaged({ project }: Store, { leftOut }: Snapshot, secrets: Secret[]): Sighting[] {
  return leftOut
    .filter(({ reason }) => reason === 'ignored_at_start')
    .flatMap(({ path }) =>
      secrets
        .filter(({ file }) => file === join(project, path))
        .map(({ value }) => ({ value, place: `${path}, which is now in git's index,` })),
    );
}

/** A commit keeps a secret that a later one removes. Its message and the names of its files count too. */
async function findInCommits(store: Store, commits: string[], count: (text: string) => Counts): Promise<Sighting[]> {
  if (commits.length === 0) return [];
  const input = [...commits, ...store.record.tips.map((tip) => `^${tip}`), ''].join('\n');
  const listing = await gitText(['rev-list', '--objects', '--ignore-missing', '--stdin'], { ...userOf(store), input });
  const names = new Map([...listing.matchAll(/^(\w+)(?: (.*))?$/gm)].map(([, id = '', path]) => [id, path]));
  const sightings: Sighting[] = [];
  for await (const [id, text] of readObjects(userOf(store), [...names.keys()])) {
    const path = names.get(id);
    const place =
      path === undefined
        ? `The message of commit ${id.slice(0, 12)}`
        : `In a commit of the run, ${path || 'a file name'}`;
    for (const value of count(text).keys()) sightings.push({ value, place });
  }
  return sightings;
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
