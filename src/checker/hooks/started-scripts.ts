// The scripts of the project that a hook or its configuration starts. The text may be shell, YAML, TOML or JSON.

import { join } from 'node:path';
import { readText } from '../../system/read-text.js';
import { isProgram } from './find.js';

/** A line, a shell operator, or a key whose value is a command. */
const COMMAND_START = String.raw`(?:^|[;&|]|\b(?:entry|run|pre-commit|commit-msg)["']? ?[:=]|"\*[^"]*":)[ \t"'[]*(?:exec +)?`;
const INTERPRETER = String.raw`((?:source|\.|sh|bash|node|python3?|ruby) +)?["']?`;
const ROOT = String.raw`(?:\$(?:\w+|\{\w+\}|\(git rev-parse --show-toplevel\))"?/)?`;
const STARTED = new RegExp(String.raw`${COMMAND_START}${INTERPRETER}${ROOT}([\w./-]+)`, 'gm');

/** Absolute paths. A file that is only an argument is there to be checked, and is left out. */
export function findStarted(root: string, text: string): string[] {
  return [...text.replaceAll('\\\n', ' ').matchAll(STARTED)].flatMap(([, interpreter, path = '']) => {
    const file = join(root, path);
    return (interpreter ? readText(file) !== '' : isProgram(file)) ? file : [];
  });
}
