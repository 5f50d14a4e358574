import { createHash } from 'node:crypto';

export interface Random {
  /** A whole number, both ends included. */
  between(least: number, most: number): number;
  pick<Item>(items: readonly Item[]): Item;
}

export function seededRandom(seed: number): Random {
  let draws = 0;
  function between(least: number, most: number): number {
    const bits = createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE();
    return least + (bits % (most - least + 1));
  }
  return { between, pick: <Item>(items: readonly Item[]): Item => items[between(0, items.length - 1)] as Item };
}
