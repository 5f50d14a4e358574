import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Options } from 'execa';
import { bareEnvironment, chaperone, repository } from '../support/cli.js';
import { tempDir } from '../support/temp.js';

export const FIXTURE = join(repository, 'test/fixtures/release/state');
export const RUNS = 'home/.local/state/chaperone/runs';

/** A file that git cannot hold as it is, or that nobody needs to read. With no content, it is a folder. */
export interface Packed {
  mode?: number;
  text?: string;
  base64?: string;
  link?: string;
}

const HOUR = 3_600_000;

const read = (name: string) => readFileSync(join(FIXTURE, name), 'utf8');

/** How Claude Code names the folder of a project's transcripts. */
export const slugOf = (path: string) => path.replace(/[^a-z\d]/gi, '-');

/** Makes stored text fit `root`, and moves its times so that it was written an hour ago. */
export function localiser(root: string, madeAt: number) {
  const shift = Date.now() - HOUR - madeAt;
  return (text: string) =>
    text
      .replace(/(?<=":)\d{13}\b/g, (time) => String(Number(time) + shift))
      .replace(/\d{4}-\d\d-\d\dT[\d:.]{12}Z/g, (time) => new Date(Date.parse(time) + shift).toISOString())
      .replaceAll('@ROOT_SLUG@', slugOf(root))
      .replaceAll('@ROOT@', root);
}

export function placePacked(path: string, { mode = 0o644, text, base64, link }: Packed, localise) {
  mkdirSync(dirname(path), { recursive: true });
  if (link !== undefined) return symlinkSync(link, path);
  if (text === undefined && base64 === undefined) return mkdirSync(path, { recursive: true });
  writeFileSync(path, text === undefined ? Buffer.from(base64, 'base64') : localise(text));
  // The mode is part of a protected file's fingerprint, so the umask must have no say.
  chmodSync(path, mode);
}

/** Lays the released state folder, its project and one transcript out under `root`. */
export function restoreState(root: string) {
  const { madeAt, runs, transcript } = JSON.parse(read('index.json'));
  const localise = localiser(root, madeAt);
  const place = (name: string, file: Packed) => placePacked(join(root, localise(name)), file, localise);

  for (const [name, file] of Object.entries<Packed>(JSON.parse(read('packed.json')))) place(name, file);
  place(transcript, { text: read('transcript.jsonl') });
  for (const [name, id] of Object.entries<string>(runs)) {
    for (const file of readdirSync(join(FIXTURE, name)).filter((file) => file !== 'result.json')) {
      place(join(RUNS, id, file), { text: read(join(name, file)) });
    }
    restampOverview(join(root, RUNS, id));
  }

  return {
    runs: runs as Record<string, string>,
    transcript: join(root, localise(transcript)),
    /** A file of a run, as the release wrote it. */
    stored: (name: string, file: string) => localise(read(join(name, file))),
  };
}

/** The stored overview names its journal's size and time. With the old ones, it would never be read. */
function restampOverview(folder: string) {
  const path = join(folder, 'overview.json');
  if (!statSync(path, { throwIfNoEntry: false })) return;
  const { size, mtimeMs } = statSync(join(folder, 'journal.jsonl'));
  writeFileSync(path, readFileSync(path, 'utf8').replace(/("stamp":"\d+):[^"]+/, `$1:${size}:${mtimeMs}`));
}

/** The released state folder in a new home, and today's command in its project. */
export function openState() {
  const root = tempDir();
  const [project, env] = [join(root, 'project'), bareEnvironment(join(root, 'home'))];
  const cli = (args: string[], options: Options = {}) => chaperone(args, { cwd: project, env, ...options });
  return { ...restoreState(root), root, project, env, cli };
}
