import { readWords } from '../core/agent-words.js';
import type { Evidence, Level, Review } from '../core/evidence.js';
import { asNote } from '../core/fold-words.js';
import type { CheckResult, Result } from '../core/result.js';
import { oneLine } from '../core/text.js';

// Like phrases.ts, this may hold untrusted text, which each format escapes in its own way.

const REVIEW_WORDS: Record<Review['verdict'], string> = {
  approve: 'approved',
  reject: 'rejected',
  unclear: 'no clear answer',
};

export function describeEvidence({ summary }: Evidence): string {
  return summary;
}

/** At a terminal, these levels are yellow. */
export function isWorrying(level: Level | null): boolean {
  return level === 'partial' || level === 'doubtful';
}

export function describeReview({ verdict }: Review): string {
  return REVIEW_WORDS[verdict];
}

/** A run that ended before its checks were over has no evidence worth a line, and nor has one that only writes a list. */
export function hasEvidence({ verdict, evidence, checks, listFile }: Result): boolean {
  if (listFile !== undefined) return false;
  return verdict === 'PASS' || evidence.level !== 'unknown' || (verdict === 'FAIL' && checks.length > 0);
}

/** The lists that are not empty, the most worrying first. */
export function listTests(evidence: Evidence): [string, string[]][] {
  const { broken, stillFailing, changedExpectations, expectations, fixed, added } = evidence;
  const lists: [string, string[]][] = [
    ['Broken', broken],
    ['Failing before and still', stillFailing],
    ['Changed expectations', changedExpectations.map((name) => describeExpectation(name, expectations))],
    ['Fixed', fixed],
    ['Added', added],
  ];
  return lists.filter(([, names]) => names.length > 0);
}

function describeExpectation(name: string, expectations: Evidence['expectations']): string {
  const edit = expectations.find((expectation) => expectation.name === name);
  const side = (text: string): string => oneLine(text, 200) || '(nothing)';
  return edit ? `${name}: ${side(edit.before)} → ${side(edit.after)}` : name;
}

/** A check's failing tests, with those that the work broke before those that failed all along. */
export function failuresOf(
  { failures = [] }: CheckResult,
  { stillFailing }: Evidence,
): NonNullable<CheckResult['failures']> {
  const old = new Set(stillFailing);
  return failures.toSorted((a, b) => Number(old.has(a.name)) - Number(old.has(b.name)));
}

/** One line for each failing test, with its own message. */
export function describeFailures(check: CheckResult, evidence: Evidence): string[] {
  return failuresOf(check, evidence).map(({ name, message }) =>
    message ? `${name}: ${oneLine(message.slice(0, 1000), 600)}` : name,
  );
}

/** The agent's last message, without its STATUS line, its question and what it put under headings. */
export function reportOf({ agentReport, question }: Result): string {
  const { prose } = readWords(agentReport ?? '');
  return question === null ? prose : prose.replace(question, '').trim();
}

/** The notes that neither the last message nor the question shows. */
export function otherNotes(result: Result): string[] {
  const report = asNote(reportOf(result));
  return result.notes.filter((note) => note !== report && !result.question?.includes(note));
}
