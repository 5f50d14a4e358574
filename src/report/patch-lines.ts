// Tells which file and which line each line of a patch is about.

export const FILE_HEADER = 'diff --git ';
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

export interface PatchPart {
  /** From the repository's root. */
  path: string;
  lines: string[];
}

/** Only a line feed ends a line, as for git. */
export function splitPatch(patch: string): PatchPart[] {
  const parts: PatchPart[] = [];
  for (const line of patch === '' ? [] : patch.replace(/\n$/, '').split('\n')) {
    const isHeader = line.startsWith(FILE_HEADER);
    if (isHeader || parts.length === 0)
      parts.push({ path: isHeader ? newNameIn(line).slice('b/'.length) : '', lines: [] });
    parts.at(-1)?.lines.push(line);
  }
  return parts;
}

/** `^` would also match after a carriage return, with which a line of code could hide those after it. */
export function withoutBinaries(patch: string): string {
  return patch.replace(/(?<=\n)GIT binary patch\n(?:(?!diff --git ).*\n)*/g, 'Binary file\n');
}

/** The added lines of one file: `row` is the index in `lines`, and `number` the line in the new file. */
export function listAddedLines(lines: string[]): { row: number; number: number }[] {
  let next: number | undefined;
  return lines.flatMap((line, row) => {
    const start = /^@@ -\S+ \+(\d+)/.exec(line);
    if (start) next = Number(start[1]);
    if (next === undefined || !/^[+ ]/.test(line)) return [];
    const number = next++;
    return line.startsWith('+') ? [{ row, number }] : [];
  });
}

/** The patch knows no renames, so the two names of a header are equally long. */
export function newNameIn(header: string): string {
  const names = header.slice(FILE_HEADER.length);
  const name = names.slice((names.length + 1) / 2);
  return name.startsWith('"') ? unquote(name.slice(1, -1)) : name;
}

/** Git writes unusual bytes in a name as C does. */
function unquote(text: string): string {
  const bytes = Buffer.from(text)
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_match, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
