// Samples of what release ccf9772 stored for merge, undo and backlogs. Each is a project and a state folder in one file.
import { isUtf8 } from 'node:buffer';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../support/cli.js';
import { writeFiles } from '../support/temp.js';
import { localiser, type Packed, placePacked } from './state.js';

const SAMPLES = join(repository, 'test/fixtures/release/ccf9772');

const LEFT_OUT =
  /\/(acceptance|agent|reserve|control\.sock|terminal\.cast|terminal\.log|report\.html|overview\.json)(\/|$)|\.git\/(.*\/)?(hooks|logs|description|info\/exclude)(\/|$)/;

/** Above the highest id that Linux or macOS gives out, so that no test can take a live process for a stored one. */
const UNUSED_PIDS = 5_000_000;

/** With no content, the result stands for an empty folder. A folder with files needs no entry. */
export function pack(path: string): Packed | undefined {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return { link: readlinkSync(path) };
  if (stats.isDirectory()) return readdirSync(path).length === 0 ? {} : undefined;
  const bytes = readFileSync(path);
  const content = isUtf8(bytes) && !bytes.includes(0) ? { text: String(bytes) } : { base64: bytes.toString('base64') };
  return { ...(stats.mode & 0o100 && { mode: 0o755 }), ...content };
}

export function withUnusedPids(text: string) {
  return text.replace(/(?<="pid\\?":)\d+/g, (pid) => String(UNUSED_PIDS + Number(pid)));
}

/** Stores the project and the state folder under `root`. `id` names the run or the backlog that the sample is about. */
export function saveSample(name: string, root: string, id: string) {
  const paths = ['project', 'home/.local/state'].flatMap((top) =>
    readdirSync(join(root, top), { recursive: true, encoding: 'utf8' }).map((path) => join(top, path)),
  );
  const entries = paths
    .filter((path) => !LEFT_OUT.test(path))
    .sort()
    .flatMap((path) => {
      const entry = pack(join(root, path));
      return entry ? `${JSON.stringify(path)}: ${JSON.stringify(entry)}` : [];
    });
  const text = `{"madeAt": ${Date.now()}, "id": "${id}", "files": {\n${entries.join(',\n')}\n}}\n`;
  writeFiles(SAMPLES, { [`${name}.json`]: withUnusedPids(text.replaceAll(root, '@ROOT@')) });
}

/** Lays a sample out under `root`, as if it was written an hour ago. Gives the id of its run or backlog. */
export function restoreSample(name: string, root: string): string {
  const { madeAt, id, files } = JSON.parse(readFileSync(join(SAMPLES, `${name}.json`), 'utf8'));
  const localise = localiser(root, madeAt);
  for (const [path, file] of Object.entries<Packed>(files)) placePacked(join(root, path), file, localise);
  return id;
}
