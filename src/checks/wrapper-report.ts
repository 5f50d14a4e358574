import { readFileSync, statSync } from 'node:fs';
import { WRAPPER, WRAPPER_REPORT } from '../core/layout.js';
import type { TestCounts } from '../core/result.js';
import { clip, printable } from '../core/text.js';
import { findScripts } from './scripts.js';

export interface WrapperReport {
  status: string;
  tests: TestCounts | null;
  suggestedFix: string | null;
}

/** Users have wrappers of their own, so only `status` is required. */
interface RawReport {
  status?: unknown;
  tests?: Record<string, unknown> | null;
  failure_analysis?: { suggested_fix?: unknown } | null;
}

const LARGEST_REPORT = 16 * 1024 * 1024;

/**
 * Call this before a check. If the check runs the wrapper, it gives a function to call afterwards, which gives the
 * report only if it was written in between.
 */
export function watchReport(command: string, cwd: string): (() => WrapperReport | undefined) | undefined {
  const wrapper = findScripts(command, cwd).findLast((script) => script.endsWith(`/${WRAPPER}`));
  if (wrapper === undefined) return undefined;
  const path = `${wrapper.slice(0, -WRAPPER.length)}${WRAPPER_REPORT}`;
  const before = versionOf(path);
  return () => {
    const after = versionOf(path);
    return after === undefined || after === before ? undefined : readReport(path);
  };
}

/** Compared, never set against a clock: a report dated tomorrow is still an old one. */
function versionOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() && stats.size <= LARGEST_REPORT ? `${stats.ino} ${stats.mtimeNs} ${stats.size}` : undefined;
  } catch {
    return undefined;
  }
}

function readReport(path: string): WrapperReport | undefined {
  try {
    const report = JSON.parse(readFileSync(path, 'utf8').replace(/^\uFEFF/, '')) as RawReport;
    if (typeof report.status !== 'string') return undefined;
    const fix = report.failure_analysis?.suggested_fix;
    const suggestedFix = typeof fix === 'string' && fix !== '' ? clip(printable(fix), 2000) : null;
    return { status: report.status, tests: readCounts(report.tests ?? {}), suggestedFix };
  } catch {
    return undefined;
  }
}

/** Wrappers that cannot count write zeros. */
function readCounts(tests: Record<string, unknown>): TestCounts | null {
  const read = (key: string): number => (Number.isSafeInteger(tests[key]) ? Math.max(0, Number(tests[key])) : 0);
  const [passed, failed, skipped] = [read('passed'), read('failed'), read('skipped')];
  const total = read('total') || passed + failed + skipped;
  return total === 0 ? null : { total, passed, failed, skipped };
}
