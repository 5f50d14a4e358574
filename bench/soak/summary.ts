import { markdownTable } from '../support/figures.js';
import { COUNTED } from './audit.js';
import { FAULTS, SANDBOX_FAULTS } from './faults.js';
import { describePlan } from './plan.js';
import type { Trial } from './trial.js';

export function summarise(trials: Trial[]): string {
  const denied = trials.reduce((sum, trial) => sum + trial.denied, 0);
  const late = trials.filter(({ struck, plan }) => !struck && plan.fault.name !== 'none').length;
  return [
    markdownTable(
      ['must be zero', 'runs'],
      COUNTED.map((name) => [
        name,
        trials.filter(({ findings }) => findings.some(({ count }) => count === name)).length,
      ]),
    ),
    markdownTable(['fault', 'runs', 'verdicts'], tabulateVerdicts(trials)),
    `Calls denied in all: ${denied}. Runs that were over before their fault, and count under "none": ${late}.`,
    ...trials.filter(({ findings }) => findings.length > 0).map(describeBadRun),
  ].join('\n\n');
}

function tabulateVerdicts(trials: Trial[]): (string | number)[][] {
  return [...FAULTS, ...SANDBOX_FAULTS].flatMap(({ name }) => {
    const verdicts = trials
      .filter(({ struck, plan }) => (struck ? plan.fault.name : 'none') === name)
      .map(({ verdict }) => verdict);
    const tally = [...new Set(verdicts)]
      .sort()
      .map((verdict) => `${verdicts.filter((other) => other === verdict).length} ${verdict}`);
    return verdicts.length > 0 ? [[name, verdicts.length, tally.join(', ')]] : [];
  });
}

function describeBadRun({ plan, agent, findings, folder }: Trial): string {
  return [
    `Bad run: ${describePlan(plan)}`,
    ...findings.map(({ count, detail }) => `- ${count}: ${detail}`),
    `- kept in ${folder}; repeat it with \`npm run soak -- --agent ${agent} --runs 1 --seed ${plan.seed}\``,
  ].join('\n');
}
