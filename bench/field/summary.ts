import { SECOND } from '../../src/core/duration.js';
import { markdownTable } from '../support/figures.js';
import type { FieldResult } from './trial.js';

const COLUMNS: Record<string, (result: FieldResult) => string | number> = {
  project: ({ name }) => name,
  commit: ({ commit }) => commit,
  sandbox: ({ sandbox }) => (sandbox ? 'with' : 'without'),
  'good merged': ({ good, goodMerged }) => `${goodMerged} of ${good}`,
  'broken merged': ({ brokenMerged }) => `${brokenMerged} of 1`,
  doubts: ({ doubts }) => doubts,
  commands: ({ commands }) => commands,
  time: ({ durationMs }) => `${Math.round(durationMs / SECOND)} s`,
  'disk left': ({ diskBytes }) => `${(diskBytes / 1e6).toFixed(1)} MB`,
  checkout: ({ isUnchanged }) => (isUnchanged ? 'unchanged' : 'changed'),
};

export function tableOf(results: FieldResult[]): string {
  const rows = results.map((result) => Object.values(COLUMNS).map((cell) => cell(result)));
  return markdownTable(Object.keys(COLUMNS), rows);
}

export function describeShortfalls({ name, sandbox, shortfalls, logs }: FieldResult): string {
  return [
    `${name} ${shortfalls.length === 0 ? 'works' : 'falls short'} ${sandbox ? 'with' : 'without'} the sandbox.`,
    ...shortfalls.map((shortfall) => `- ${shortfall}`),
    ...(logs === undefined ? [] : [`Its logs are in ${logs}`]),
  ].join('\n');
}
