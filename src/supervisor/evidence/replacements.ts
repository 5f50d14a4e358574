import type { Doubt } from '../../core/evidence.js';
import type { Replacement, TestText, Trial } from '../../core/trials.js';
import { doubtAbout } from './doubts.js';
import type { Failure } from './failures.js';
import { hasTitle, mayBeIn } from './titles.js';

type Side = Replacement['before'];

/**
 * A replaced test is judged like an edited one. If it still passes on the new code, its going hides nothing. If it is
 * `broken`, a test that stands for it has to be part of the `proof`, in the same check.
 */
export function doubtReplacements(text: TestText, broken: Failure[], proof: Failure[], oldCode: Trial): Doubt[] {
  const lost = oldCode.checks.flatMap(({ tests }, check) => {
    const inFile = (failures: Failure[], { file }: Side): Failure[] =>
      failures.filter((failure) => failure.check === check && mayBeIn(failure, file));

    const isBroken = (side: Side, title: string): boolean =>
      inFile(broken, side).some((failure) => failure.extent !== 'test' || hasTitle(failure, title));

    function isProof(side: Side, title: string): boolean {
      // Go names no file, so a package that does not build may be another one.
      const hasPassed = tests.some(
        (test) => test.status === 'passed' && mayBeIn(test, side.file) && isTitled(test, title, text),
      );
      return inFile(proof, side).some((failure) =>
        failure.extent === 'test' ? isTitled(failure, title, text) : !hasPassed,
      );
    }

    return text.replacements.flatMap(({ before, after }) => {
      const failing = before.titles.filter((title) => isBroken(before, title));
      return failing.length > 0 && after.titles.filter((title) => isProof(after, title)).length < failing.length
        ? failing
        : [];
    });
  });
  const lead = 'The new code fails these tests, and they were replaced by tests that pass with or without it';
  return doubtAbout('tests_vanished', lead, [...new Set(lost)]);
}

/** A short title may also be found in that of a group, or of another test. */
function isTitled(test: Pick<Failure, 'title'>, written: string, { titles, groups }: TestText): boolean {
  const path = test.title.split(' > ');
  const own = { title: path.filter((part, index) => index === path.length - 1 || !groups.includes(part)).join(' > ') };
  const isLongerFit = (title: string): boolean =>
    title.length > written.length && hasTitle({ title }, written) && hasTitle(own, title);
  return hasTitle(own, written) && !titles.some(isLongerFit);
}
