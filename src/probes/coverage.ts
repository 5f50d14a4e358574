// Runs the tests on the marked files. A run counts only if the tests pass as they did on the work itself.
import type { Unrun } from '../core/lines.js';
import type { Trial } from '../core/trials.js';
import { entriesOf } from '../system/look-at.js';
import type { Lab, Observed } from './lab.js';
import { type Marked, marksIn, withMarks, withTraps } from './marks.js';
import { passesAsWell } from './outcomes.js';
import type { Suite } from './suites.js';

/** A suite that has been shown to work in the copy. */
export interface Control extends Observed {
  suite: Suite;
  /** The marks that have been made so far. */
  made: Set<number>;
  /** All tests ran on the marked code, so a mark that is missing was not reached. */
  isComplete: boolean;
}

export interface Subject {
  lab: Lab;
  /** The work, and how the checks did on it. */
  tree: string;
  after: Trial;
  marked: Marked[];
}

/** Undefined where the tests do not pass. Without `isMarked` the code stays as it is, for tests that cannot write files. */
export async function runControl(subject: Subject, suite: Suite, isMarked: boolean): Promise<Control | undefined> {
  const { lab, tree, after, marked } = subject;
  const { outside, inside } = await lab.scratch();
  const files = marked.filter(({ marks, loaded }) => isMarked && (marks.length > 0 || loaded !== undefined));
  const texts = new Map(files.map((each) => [each.source.file, withMarks(each, inside)]));
  const observed = await lab.run({ tree, texts, commands: [...suite.commands.values()] });
  const references = [...suite.commands.keys()].map((place) => after.checks[place]);
  if (!passesAsWell(observed, references, suite.isNarrow)) return undefined;
  const made = new Set(entriesOf(outside).map(({ name }) => Number(name)));
  return { ...observed, suite, made, isComplete: isMarked && !suite.isNarrow };
}

/** A test that fakes the file system keeps a mark from being made. It cannot hide that the same statement fails. */
export async function confirmUnrun(
  { lab, tree, marked }: Subject,
  control: Control,
  blocks: Unrun[],
): Promise<boolean> {
  const trapped = marked.flatMap((each) => {
    const marks = marksIn(each, blocks, control.made);
    return marks.length > 0 ? [[each.source.file, withTraps(each.source, marks)] as const] : [];
  });
  const observed = await lab.run({ tree, texts: new Map(trapped), commands: [...control.suite.commands.values()] });
  return passesAsWell(observed, control.outcomes);
}
