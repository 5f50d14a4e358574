import { distance } from 'fastest-levenshtein';

function fold(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, '');
}

/** The candidate that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = fold(word);
  const close = [...candidates].flatMap((candidate) => {
    const valid = fold(candidate);
    const edits = distance(typed, valid);
    const shorter = Math.min(typed.length, valid.length);
    const isSlip = edits <= Math.max(2, valid.length / 3) && edits < Math.max(typed.length, valid.length);
    const isPart = shorter >= 3 && (valid.includes(typed) || typed.includes(valid));
    return isSlip || isPart ? [{ candidate, edits }] : [];
  });
  return close.sort((a, b) => a.edits - b.edits)[0]?.candidate;
}
