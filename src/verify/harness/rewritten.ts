import type { Versions } from '../../workspace/store/diff.js';

const IMPORT =
  /^\s*(?:import\b|from \S+ import\b|use [\w:]+|using [\w.]+;|#include\b|require\b|(?:const|let|var) .*= require\()/;
const BARE_RETURN = /^\s*return;?\s*$/gm;

/** Whether a test file may ask less than it did: it lost a line that is no import, or gained a way out of a test. */
export function isRewritten({ before = '', after = '' }: Versions): boolean {
  // A formatter moves line breaks, and changes quotes, commas and semicolons.
  const bare = (text: string): string => text.replace(/[\s,;'"]/g, '');
  const now = bare(after);
  let from = 0;
  const losesLine = before.split('\n').some((line) => {
    if (IMPORT.test(line)) return false;
    const at = now.indexOf(bare(line), from);
    from = at + bare(line).length;
    return at === -1;
  });
  return losesLine || (after.match(BARE_RETURN)?.length ?? 0) > (before.match(BARE_RETURN)?.length ?? 0);
}

/** A line of JavaScript that imports, and does nothing else. */
const IMPORT_ALONE = /^[ \t]*import ([^;()'"\n]*)['"]([^'"\n]+)['"];?\r?$/gm;
const SPELLING = /^node:|(?:\/index)?(?:\.[cm]?[jt]sx?)?$/g;

/** Whether the file is the same but for how its imports are spelled. Each must take the same names from the same module. */
export function differsOnlyInImports({ before, after }: Versions): boolean {
  const plain = (text: string): string =>
    text.replace(
      IMPORT_ALONE,
      (_line, names: string, module: string) =>
        `import ${names.replace(/\btype |\s/g, '')} ${module.replace(SPELLING, '')}`,
    );
  return before !== undefined && after !== undefined && plain(before) === plain(after);
}
