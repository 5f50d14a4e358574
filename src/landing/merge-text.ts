import { isRefusalOfHook } from '../core/hook-refusal.js';
import type { CheckResult } from '../core/result.js';
import { lastLines } from '../core/text.js';
import { inertLine } from '../report/inert.js';
import { describeCheck, listSome } from '../report/phrases.js';
import type { Merge } from './merge.js';

/** What came of a merge, in lines that a terminal obeys nothing of. */
export function describeMerge({
  runId,
  outcome,
  branch,
  commit,
  rechecked,
  files,
  failures,
  warnings,
}: Merge): string[] {
  const [into, as] = [inertLine(branch), commit?.slice(0, 12)];
  const resolve = `chaperone merge ${runId} --resolve`;
  const lines: Record<Merge['outcome'], [headline: string, nextStep?: string]> = {
    merged: [`Merged run ${runId} into ${into} as ${as}.${rechecked ? ' The checks passed on the merged tree.' : ''}`],
    already_merged: [`Run ${runId} is already merged into ${into}, as ${as}.`],
    no_changes: [`Run ${runId} has no change that ${into} lacks.`],
    conflict: [`Not merged: run ${runId} conflicts with ${into} in:`, resolve],
    checks_failed: failures.some(isRefusalOfHook)
      ? [
          `Not merged: a hook of the project refuses the commit of run ${runId}. To skip the hooks, add --no-hooks.`,
          resolve,
        ]
      : [`Not merged: run ${runId} and ${into} fail the checks together:`, resolve],
    in_the_way: [
      `Not merged: run ${runId} conflicts with your uncommitted work. Commit or stash it in:`,
      `chaperone merge ${runId}`,
    ],
    unresolved: [`Not merged: run ${runId}, which was to resolve this, did not pass.`, `chaperone report ${runId}`],
  };
  const [headline, nextStep] = lines[outcome];
  return [
    headline,
    ...describeSetback(files, failures),
    ...warnings.map((warning) => `Warning: ${inertLine(warning, 500)}`),
    ...(nextStep ? [`Next step: ${nextStep}`] : []),
  ];
}

/** The files in question and the checks that failed, indented. */
export function describeSetback(files: string[], failures: CheckResult[]): string[] {
  return [
    ...indent(files),
    ...failures.flatMap((check) =>
      indent([`${check.command} ${describeCheck(check)}`, ...lastLines(check.outputTail, 15).split('\n')]),
    ),
  ];
}

function indent(lines: string[]): string[] {
  return listSome(lines, 30, String).map((line) => `  ${inertLine(line, 500)}`);
}
