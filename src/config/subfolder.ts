// Globs and commands start at a project's folder, so they change when settings are used for another folder.
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { escape as escapeGlob } from 'minimatch';
import { UsageError } from '../core/errors.js';
import { shellQuote } from '../core/text.js';
import { globsInside } from '../system/glob.js';
import type { Layer } from './schema.js';

/** The settings of a folder, for a project below it. That folder's commands would not work there, and are left out. */
export function forSubfolder({ verify, setup: _setup, hidden, ...layer }: Layer, subfolder: string): Layer {
  // A glob that names a folder covers all that is in it.
  const narrow = (glob: string): string[] =>
    globsInside(`${glob}/**`, subfolder).includes('**') ? ['**'] : globsInside(glob, subfolder);
  // Hidden tests are laid over the project. A folder that is gone altogether is passed on, and is then refused.
  const ownHidden =
    hidden && (existsSync(hidden) ? [join(hidden, subfolder)].find((path) => existsSync(path)) : hidden);
  return { ...withGlobs(layer, narrow), hidden: ownHidden, ...(verify?.length === 0 && { verify }) };
}

/** Flags that were given in a subfolder, for the project above it. */
export function fromSubfolder({ setup, verify, ...layer }: Layer, subfolder: string): Layer {
  if (layer.hidden) {
    throw new UsageError(
      '--hidden: the checks run in a folder further up, so it is not clear where these tests belong. Start there, or give --verify.',
    );
  }
  const widen = (glob: string): string[] => [`${escapeGlob(subfolder, { magicalBraces: true })}/${glob}`];
  const there = (command: string): string => `cd ${shellQuote(`./${subfolder}`)} && ${command}`;
  return {
    ...withGlobs(layer, widen),
    ...(setup && { setup: there(setup) }),
    ...(verify && { verify: verify.map(there) }),
  };
}

function withGlobs(layer: Layer, move: (glob: string) => string[]): Layer {
  const moved = (['protect', 'mayChange'] as const).flatMap((key) => {
    const globs = layer[key]?.flatMap((glob) => (isAbsolute(glob) ? [glob] : move(glob)));
    return globs ? [[key, globs]] : [];
  });
  return { ...layer, ...Object.fromEntries(moved) };
}
