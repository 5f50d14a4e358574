import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseObject } from '../core/fields.js';
import { WRAPPER, WRAPPER_REPORT } from '../core/layout.js';
import type { TestCounts } from '../core/result.js';
import { clip, oneLine, printable } from '../core/text.js';
import { bestEffort } from '../system/best-effort.js';
import { OUT_OF_REACH, tolerate } from '../system/expected-errors.js';
import { completeCounts } from './results/tally.js';
import { findScripts } from './scripts.js';

const MAX_REPORT_BYTES = 32 * 1024 * 1024;

interface WrapperReport {
  status: string;
  tests: TestCounts | null;
  suggestedFix: string | null;
}

/** Gives the report, or else says what is wrong with it. */
type ReportReader = () => WrapperReport | { problem: string };

/**
 * Call this just before a command runs. Where it runs the wrapper, the old report is taken away,
 * and the function that comes back reads only one that was written since.
 */
export function expectReport(command: string, cwd: string): ReportReader | undefined {
  const wrapper = findScripts(command, cwd).findLast((script) => script.endsWith(`/${WRAPPER}`));
  if (wrapper === undefined) return undefined;
  const path = join(wrapper.slice(0, -WRAPPER.length), WRAPPER_REPORT);
  // A report that cannot be removed is still told from a new one by its stamp.
  bestEffort(() => rmSync(path, { force: true }));
  const oldStamp = stampOf(path);
  return () => {
    const stamp = stampOf(path);
    if (stamp === undefined || stamp === oldStamp) return { problem: `The wrapper did not write ${WRAPPER_REPORT}.` };
    return readReport(path) ?? { problem: `The wrapper's ${WRAPPER_REPORT} is not a JSON object with a status.` };
  };
}

function stampOf(path: string): string | undefined {
  const stats = tolerate(OUT_OF_REACH, () => statSync(path, { bigint: true }));
  return stats?.isFile() ? `${stats.ino}:${stats.mtimeNs}` : undefined;
}

function readReport(path: string): WrapperReport | undefined {
  const bytes = tolerate(OUT_OF_REACH, () => (statSync(path).size > MAX_REPORT_BYTES ? undefined : readFileSync(path)));
  const report = bytes && parseObject(new TextDecoder().decode(bytes));
  if (typeof report?.status !== 'string') return undefined;
  const fix = fieldOf(report.failure_analysis, 'suggested_fix');
  return {
    status: oneLine(report.status, 40),
    tests: readCounts(report.tests),
    suggestedFix: typeof fix === 'string' && fix.trim() !== '' ? clip(printable(fix).trim(), 2000) : null,
  };
}

/** Wrappers that cannot count write zeros, which say nothing. */
function readCounts(tests: unknown): TestCounts | null {
  const [total, passed, failed, skipped] = ['total', 'passed', 'failed', 'skipped'].map((key) => {
    const count = String(fieldOf(tests, key));
    return /^\d{1,9}$/.test(count) ? Number(count) : undefined;
  });
  const counts = completeCounts({ total, passed, failed, skipped });
  return counts.total === 0 ? null : counts;
}

function fieldOf(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, key) : undefined;
}
