import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { asFields, type Fields, parseObject } from '../core/fields.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';

export const NAMES = {
  result: 'result.json',
  markdown: 'result.md',
  junit: 'junit.xml',
  html: 'report.html',
  patch: 'changes.patch',
};

export type Names = typeof NAMES;

const RESULT_NAME = /^(?:chaperone-(?:\w+-)?)?result\.json$/;

/** Undefined for a file that is not a run's result. */
export function readResultFile(path: string): Fields | undefined {
  const fields = tolerate(OUT_OF_REACH, () => lstatSync(path).isFile() && parseObject(readFileSync(path, 'utf8')));
  return fields && 'schemaVersion' in fields && 'runId' in fields && 'verdict' in fields ? fields : undefined;
}

/** The names in a folder that an earlier run wrote: its result lists them, and nobody has changed them since. */
export function listEarlierResults(dir: string): string[] {
  const changedAt = (name: string): number =>
    tolerate(OUT_OF_REACH, () => lstatSync(join(dir, name)).ctimeMs) ?? Number.NaN;
  return readdirSync(dir)
    .filter((name) => RESULT_NAME.test(name))
    .flatMap((name) => {
      const result = readResultFile(join(dir, name));
      if (!result) return [];
      const listed = Object.entries(NAMES)
        .map(([key, usual]) => ({ usual, name: basename(String(asFields(result.artifacts)[key])) }))
        .filter((file) => file.name.endsWith(file.usual) && changedAt(file.name) <= changedAt(name));
      return [...listed.map((file) => file.name), name];
    });
}

/** The usual names, but for those that a file in the folder has. */
export function freeNamesIn(dir: string, runId: string): Names {
  const isFree = (name: string): boolean => !lstatSync(join(dir, name), { throwIfNoEntry: false });
  const choose = (name: string): string => [name, `chaperone-${name}`].find(isFree) ?? `chaperone-${runId}-${name}`;
  return Object.fromEntries(Object.entries(NAMES).map(([key, name]) => [key, choose(name)])) as Names;
}
