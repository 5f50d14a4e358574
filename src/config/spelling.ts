import { closest, distance } from 'fastest-levenshtein';

const simplify = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, '');

/** The candidate that `word` is most likely a slip for, if any is close enough to suggest. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const spellings = new Map([...candidates].map((candidate) => [simplify(candidate), candidate]));
  if (spellings.size === 0) return undefined;
  const typed = simplify(word);
  const best = closest(typed, [...spellings.keys()]);
  return distance(typed, best) <= Math.max(2, best.length / 3) ? spellings.get(best) : undefined;
}
