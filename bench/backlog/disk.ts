// What a finished backlog leaves on the disk, and what its rehearsal costs.
import { execFileSync } from 'node:child_process';
import { join, relative } from 'node:path';
import type { BacklogResult } from '../../src/core/backlog.js';
import { MINUTE } from '../../src/core/duration.js';
import { plural } from '../../src/core/text.js';
import { startCommand } from '../support/command.js';
import type { Measurement } from '../support/figures.js';
import { type Stage, withStage } from '../support/stage.js';
import { filesFor, quickTask } from './project.js';

const [FEW, MANY] = [2, 10];
const FAILING = 2;
const INSTALLED_FILES = 5000;
const FILE_KB = 40;
const LOG_MB = 20;
const LIMIT_MB = 50;

/** It loads the source, so that the rehearsal has something to break, and notes the folder in which it runs. */
const TEST = `const { appendFileSync, mkdirSync, writeFileSync } = require('node:fs');
appendFileSync(process.env.BENCH_ROOT + '/checks', process.cwd() + '\\n');
mkdirSync('log', { recursive: true });
writeFileSync('log/test.log', 'x'.repeat(${LOG_MB}e6));
require('node:test')('it adds', () => require('node:assert').equal(require('./source.js'), 2));
`;

interface Remains {
  leftMb: number;
  installedMb: number;
  /** The folder of each run of the checks that belongs to no task's run. */
  outsideRuns: string[];
}

export async function measureDisk(): Promise<Measurement> {
  const [few, many] = [await runBacklog(FEW, 0), await runBacklog(MANY, FAILING)];
  const copiesOf = ({ outsideRuns }: Remains): number => new Set(outsideRuns).size;
  const costOf = (remains: Remains): string =>
    `${plural(copiesOf(remains), 'copy', 'copies')} and ${plural(remains.outsideRuns.length, 'run')}`;
  return {
    rows: [
      {
        what: `the disk that a finished backlog of ${MANY} tasks leaves`,
        measured: `${many.leftMb.toFixed(1)} MB, with ${many.installedMb.toFixed(0)} MB installed`,
        target: { text: `under ${LIMIT_MB} MB`, met: many.leftMb < LIMIT_MB },
      },
      {
        what: `the rehearsal, for ${FEW} tasks and for ${MANY}`,
        measured: `${costOf(few)}; ${costOf(many)}`,
        target: {
          text: '1 copy and 2 runs of the checks',
          met: [few, many].every((remains) => copiesOf(remains) === 1 && remains.outsideRuns.length <= 2),
        },
      },
    ],
    method: `A stand-in agent, no sandbox, and a project with ${INSTALLED_FILES} installed files whose check writes an ignored log of
      ${LOG_MB} MB. Of the ${MANY} tasks ${FAILING} fail, so their worktrees are kept. The disk is what \`du\` finds in the state folder,
      plus the growth of the project. The check notes its folder, and each run of it outside the tasks' own counts.`,
  };
}

function runBacklog(count: number, failing: number): Promise<Remains> {
  const tasks = Array.from({ length: count }, (_, index) => quickTask(index, index < failing ? 'failing' : 'plain'));
  const installed = Array.from({ length: INSTALLED_FILES }, (_, index) => [
    `node_modules/p${index % 100}/${index}.js`,
    `// ${'x'.repeat(FILE_KB * 1000)}\n`,
  ]);
  const files = {
    ...filesFor(tasks),
    ...Object.fromEntries(installed),
    '.gitignore': 'node_modules/\nlog/\n',
    'source.js': 'module.exports = 1 + 1;\n',
    'source.test.js': TEST,
  };
  const settings = { verify: 'node source.test.js && sh check.sh', fixRounds: 0, strict: true };
  return withStage({ files, settings }, async (stage) => {
    const before = megabytesIn(stage.project);
    const args = ['backlog', 'run', 'list.yaml', '--json', '--claude', join(stage.project, 'agent')];
    const { result, stderr } = await startCommand(stage, ['-C', stage.project, ...args], 20 * MINUTE).outcome;
    const { merged, failed } = (result as BacklogResult | undefined)?.counts ?? {};
    if (merged !== count - failing || failed !== failing) throw new Error(`it did not end as planned: ${stderr}`);
    return {
      leftMb: megabytesIn(stage.state) + megabytesIn(stage.project) - before,
      installedMb: megabytesIn(join(stage.project, 'node_modules')),
      outsideRuns: stage.notes('checks').filter((folder) => !isOfRun(folder, stage)),
    };
  });
}

function isOfRun(folder: string, { state }: Stage): boolean {
  return /^(worktrees|runs)\//.test(relative(state, folder));
}

function megabytesIn(folder: string): number {
  return (Number.parseInt(execFileSync('du', ['-sk', folder], { encoding: 'utf8' }), 10) * 1024) / 1e6;
}
