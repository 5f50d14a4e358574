// The entry point of `chaperone run`, which scripts/build.js bundles into one file.
import { RUN_COMMAND } from './command-entry.js';
import { startProgram } from './program.js';

startProgram([RUN_COMMAND]);
