/** Lines are counted in a fixed table by hash, so memory is the same however many pass. */
const SLOTS = 1 << 16;
/** So many new lines in a row show that the program is not reprinting any more. */
const NEW_LINES_AFTER_REPRINT = 100;

interface RepeatFilter {
  /** From here on, the program may print its history again. */
  expectReprint(): void;
  isNew(line: string): boolean;
}

/** During a reprint, drops a line as often as it has been let through before. At other times drops nothing. */
export function createRepeatFilter(): RepeatFilter {
  const hashes = new Int32Array(SLOTS);
  const logged = new Uint32Array(SLOTS);
  const reprinted = new Map<number, number>();
  let newLinesLeft = 0;
  let wasNew = true;

  function count(hash: number): boolean {
    const slot = findSlot(hashes, logged, hash);
    const known = hashes[slot] === hash ? (logged[slot] ?? 0) : 0;
    const seen = newLinesLeft > 0 ? (reprinted.get(slot) ?? 0) + 1 : Number.POSITIVE_INFINITY;
    if (newLinesLeft > 0) reprinted.set(slot, seen);
    if (seen <= known) {
      newLinesLeft = NEW_LINES_AFTER_REPRINT;
      return false;
    }
    hashes[slot] = hash;
    logged[slot] = known + 1;
    newLinesLeft = Math.max(0, newLinesLeft - 1);
    return true;
  }

  return {
    expectReprint(): void {
      reprinted.clear();
      newLinesLeft = NEW_LINES_AFTER_REPRINT;
      wasNew = false;
    },
    isNew(line): boolean {
      // A blank line goes the way of the line before it.
      if (line !== '') wasNew = count(hashLine(line));
      return wasNew;
    },
  };
}

/** The line's own slot or a free one nearby; failing that, another line is forgotten. */
function findSlot(hashes: Int32Array, logged: Uint32Array, hash: number): number {
  for (let step = 0; step < 8; step++) {
    const slot = (hash + step) & (SLOTS - 1);
    if (hashes[slot] === hash || logged[slot] === 0) return slot;
  }
  return hash & (SLOTS - 1);
}

/** FNV-1a, with the high bits folded in because the low ones choose the slot. */
function hashLine(line: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < line.length; index++) hash = Math.imul(hash ^ line.charCodeAt(index), 0x01000193);
  return hash ^ (hash >>> 15);
}
