// Runs the built command with the given arguments, and keeps the bytecode of all that it used.
import { writeFileSync } from 'node:fs';
import v8 from 'node:v8';

// V8 takes bytecode only under the flags that it was saved with, which have to be those of a start.
v8.setFlagsFromString = () => {};

const { script, cacheFile } = await import('../dist/cli.js');
process.on('exit', () => writeFileSync(cacheFile, script.createCachedData()));
