// Globs and commands start at a project's folder, so they change when settings are used for another folder.
import { isAbsolute } from 'node:path';
import { escape as escapeGlob } from 'minimatch';
import { shellQuote } from '../core/text.js';
import { globsInside } from '../system/glob.js';
import type { Layer } from './schema.js';

/** The settings of a folder, for a project below it. That folder's commands would not work there, and are left out. */
export function forSubfolder({ verify, setup: _setup, ...layer }: Layer, subfolder: string): Layer {
  // A glob that names a folder covers all that is in it.
  const narrow = (glob: string): string[] =>
    globsInside(`${glob}/**`, subfolder).includes('**') ? ['**'] : globsInside(glob, subfolder);
  return { ...withGlobs(layer, narrow), ...(verify?.length === 0 && { verify }) };
}

/** Flags that were given in a subfolder, for the project above it. */
export function fromSubfolder({ setup, ...layer }: Layer, subfolder: string): Layer {
  const widen = (glob: string): string[] => [`${escapeGlob(subfolder, { magicalBraces: true })}/${glob}`];
  return { ...withGlobs(layer, widen), ...(setup && { setup: `cd ${shellQuote(`./${subfolder}`)} && ${setup}` }) };
}

function withGlobs(layer: Layer, move: (glob: string) => string[]): Layer {
  const moved = (['protect', 'mayChange'] as const).flatMap((key) => {
    const globs = layer[key]?.flatMap((glob) => (isAbsolute(glob) ? [glob] : move(glob)));
    return globs ? [[key, globs]] : [];
  });
  return { ...layer, ...Object.fromEntries(moved) };
}
