import type { Command } from 'commander';
import { oneLine } from '../../core/text.js';
import { lintPolicy } from '../../policy/lint.js';
import { printJson, printLine } from '../shared.js';
import { chosenBy } from './chosen.js';

export function lint(command: Command): void {
  const { policy, json } = chosenBy(command);
  const problems = lintPolicy(policy);
  process.exitCode = problems.length > 0 ? 1 : 0;
  if (json) printJson({ policy: policy.name, problems });
  else if (problems.length === 0) printLine(`${oneLine(policy.name)}: every rule can win`);
  else for (const { rule, why } of problems) printLine(oneLine(`${rule} can never win: ${why}`, 1000));
}
