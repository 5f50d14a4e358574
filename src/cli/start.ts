#!/usr/bin/env node
// Runs main.ts, as bundled, from the bytecode that the build has left. Compiling it anew would be a third of a start.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import { attempt } from '../system/attempt.js';

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const filename = beside('main.js');

/** Any other Node finds none, and compiles as usual. */
export const cacheFile: string = beside(`main-${process.platform}-${process.arch}-${process.version}.cache`);

export const script: Script = new Script(readFileSync(filename, 'utf8'), {
  filename,
  cachedData: attempt(() => readFileSync(cacheFile)),
});

script.runInThisContext()(createRequire(filename), import.meta.url);
