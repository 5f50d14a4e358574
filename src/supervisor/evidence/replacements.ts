import type { Doubt } from '../../core/evidence.js';
import type { Replacement } from '../../core/trials.js';
import { doubtAbout } from './doubts.js';
import type { Failure } from './failures.js';
import { hasTitle, mayBeIn } from './titles.js';

/**
 * A replaced test is judged like an edited one. If it still passes on the new code, its going hides nothing. If it is
 * `broken`, a test that stands for it has to be part of the `proof`.
 */
export function doubtReplacements(replacements: Replacement[], broken: Failure[], proof: Failure[]): Doubt[] {
  const lost = replacements.flatMap(({ before, after }) => {
    const failing = findFailing(before, broken);
    return findFailing(after, proof).length < failing.length ? failing : [];
  });
  const lead = 'The new code fails these tests, and they were replaced by tests that pass with or without it';
  return doubtAbout('tests_vanished', lead, lost);
}

function findFailing({ file, titles }: Replacement['before'], failures: Failure[]): string[] {
  const inFile = failures.filter((failure) => mayBeIn(failure, file));
  return titles.filter((title) => inFile.some((failure) => failure.extent !== 'test' || hasTitle(failure, title)));
}
