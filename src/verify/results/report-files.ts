import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { holdsDependencies } from '../../core/generated.js';
import { OUT_OF_REACH, rethrowUnless } from '../../system/expected-errors.js';

/** The search goes level by level, so these limits leave out the deepest folders. */
const MAX_FOLDERS = 3000;
const MAX_DEPTH = 7;
const MAX_CANDIDATES = 20_000;

/** Hidden folders, compiled code, Chaperone's own report, and TestNG's second copy of its results. */
const SKIPPED =
  /(?:^|\/)(?:\.(?!reports?$|test-results$|artifacts$)[^/]*|__pycache__|(?:target|build)\/(?:debug|release|(?:test-)?classes|tmp|generated[^/]*)|acceptance\/artifacts|junitreports|(?:__)?fixtures(?:__)?|testdata)$/;
const REPORT_FOLDER = /(?:^|\/)\.?(?:[\w-]*reports?|test[-_]?(?:results?|output)|junit|results)\//i;
const REPORT_NAME = /(?:^|\/)(?:TEST-[^/]*|[^/]*(?:junit|xunit|report|result|test|rspec)[^/]*)\.xml$/i;

function mayBeReport(path: string): boolean {
  if (path.endsWith('.tap')) return true;
  // Ant joins the reports that lie beside this one.
  if (!path.endsWith('.xml') || path.endsWith('TESTS-TestSuites.xml')) return false;
  return REPORT_FOLDER.test(path) || REPORT_NAME.test(path);
}

/** Sources are the bulk of a large project and seldom hold reports, so they are the first to be left out. */
function rank(folder: string): number {
  if (REPORT_FOLDER.test(folder) || /(?:^|\/)(?:target|build)\/$/.test(folder)) return 0;
  return /(?:^|\/)src\//.test(folder) ? 2 : 1;
}

async function listCandidates(cwd: string): Promise<string[]> {
  const candidates: string[] = [];
  let level = [''];
  let foldersLeft = MAX_FOLDERS;
  for (let depth = 0; depth <= MAX_DEPTH && level.length > 0; depth++) {
    const next: string[] = [];
    const listings = await Promise.all(
      level.map((folder) => readdir(join(cwd, folder), { withFileTypes: true }).catch(rethrowUnless(OUT_OF_REACH))),
    );
    for (const [index, entries = []] of listings.entries()) {
      for (const entry of entries) {
        const path = `${level[index]}${entry.name}`;
        if (entry.isDirectory() && !SKIPPED.test(path) && !holdsDependencies(entry.name)) next.push(`${path}/`);
        else if (entry.isFile() && candidates.length < MAX_CANDIDATES && mayBeReport(path)) candidates.push(path);
      }
    }
    level = next
      .sort()
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, Math.ceil(foldersLeft / 2));
    foldersLeft -= level.length;
  }
  return candidates.sort();
}

async function isWrittenSince(path: string, sinceMs: number): Promise<boolean> {
  const stats = await stat(path).catch(rethrowUnless(OUT_OF_REACH));
  // Anyone can date a file into the future, but not the time of its last change.
  return stats !== undefined && Math.min(stats.mtimeMs, stats.ctimeMs) >= sinceMs;
}

/** The JUnit and TAP files that were written since the given time, or lie in a current folder. Links are not followed. */
export async function findFreshReports(cwd: string, sinceMs: number, currentFolders: Set<string>): Promise<string[]> {
  const paths = (await listCandidates(cwd)).map((path) => join(cwd, path));
  const folders = [...new Set(paths.map((path) => dirname(path)))].sort((a, b) => a.length - b.length);
  const current = new Set([...currentFolders].map((end) => folders.find((folder) => folder.endsWith(end))));
  const areFresh = await Promise.all(paths.map((path) => current.has(dirname(path)) || isWrittenSince(path, sinceMs)));
  return paths.filter((_, index) => areFresh[index]);
}
