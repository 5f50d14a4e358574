// Replays the commits of real projects as if an agent had made them, and counts how many raise a doubt.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Command } from 'commander';
import type { Result } from '../src/core/result.js';
import { superviseRequest } from '../src/run/supervise.js';
import { isHarness } from '../src/verify/harness/files.js';
import { fakeAgent } from '../test/support/actor.js';
import { markdownTable } from './support/figures.js';

const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|c|cc|cpp|h|cs|php|ex)$/;

interface Replayed {
  commit: string;
  subject: string;
  result: Result;
  /** How often the checks ran. */
  runs: number;
}

const git = (cwd: string, ...args: string[]): string => execFileSync('git', args, { cwd, encoding: 'utf8' }).trim();

/** The newest commits that change source outside the harness. A merge counts as one commit. */
function* candidatesOf(project: string): Generator<string> {
  for (const commit of git(project, 'rev-list', '--first-parent', '--min-parents=1', 'HEAD').split('\n')) {
    const paths = git(project, 'diff', '--name-only', `${commit}^`, commit).split('\n');
    if (paths.some((path) => SOURCE.test(path) && !isHarness(path))) yield commit;
  }
}

async function replay(project: string, commit: string, check: string, home: string): Promise<Replayed> {
  git(project, 'checkout', '--quiet', '--force', '--detach', `${commit}^`);
  git(project, 'clean', '--quiet', '--force', '-d');
  const configureAgent = fakeAgent(async (agent) => {
    // The answer to a call that may write comes once the before trial is over.
    await agent.bash('touch README');
    git(project, 'read-tree', '--reset', '-u', commit);
    await agent.stop();
  });
  let runs = 0;
  const flags = { verify: check, sandbox: false, fixRounds: 0, allowFailing: '*', policy: 'trusting' };
  const result = await superviseRequest(
    { task: 'Replay a commit', project, flags },
    {
      env: { HOME: home, PATH: process.env.PATH, LANG: 'C.UTF-8' },
      configureAgent,
      onEvent: ({ type }) => {
        if (type === 'tried' || type === 'checked') runs += 1;
      },
    },
  );
  return { commit: commit.slice(0, 9), subject: git(project, 'log', '-1', '--format=%s', commit), result, runs };
}

/** A commit whose checks do not pass on this machine says nothing of false alarms. */
const wasJudged = ({ result }: Replayed): boolean => result.verdict === 'PASS' || result.reason === 'tampered';

async function replayProject(source: string, check: string, wanted: number): Promise<Replayed[]> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'chaperone-replay-')));
  const [project, home] = [join(root, basename(source)), join(root, 'home')];
  const replayed: Replayed[] = [];
  try {
    mkdirSync(home);
    execFileSync('cp', ['-a', source, project]);
    for (const commit of candidatesOf(project)) {
      const next = await replay(project, commit, check, home);
      replayed.push(next);
      console.error(`${basename(source)} ${next.commit} ${next.result.reason}: ${next.result.evidence.summary}`);
      if (replayed.filter(wasJudged).length === wanted || replayed.length === 2 * wanted) break;
    }
    return replayed;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

function rowOf(name: string, replayed: Replayed[]): string[] {
  const judged = replayed.filter(wasJudged);
  const count = (level: string): number => judged.filter(({ result }) => result.evidence.level === level).length;
  const levels = ['proven', 'unproven', 'unknown', 'doubtful'].map(count);
  const withheld = judged.filter(({ result }) => result.verdict !== 'PASS').length;
  const mostRuns = Math.max(...replayed.map(({ runs }) => runs));
  return [name, ...[judged.length, ...levels, withheld, mostRuns, replayed.length - judged.length].map(String)];
}

const command = new Command('npm run replay --')
  .argument('<projects...>', 'each as FOLDER=CHECK: a clone with its dependencies installed, and its test command')
  .option('--commits <n>', 'how many commits of each project', Number, 25)
  .parse();

const projects: [name: string, replayed: Replayed[]][] = [];
for (const argument of command.args) {
  const [, folder, check] = /^([^=]+)=(.+)$/s.exec(argument) ?? command.error(`expected FOLDER=CHECK, got ${argument}`);
  projects.push([basename(folder), await replayProject(realpathSync(folder), check, command.opts().commits)]);
}
const all = projects.flatMap(([, replayed]) => replayed);
const heads = [
  'project',
  'commits',
  'proven',
  'unproven',
  'unknown',
  'doubtful',
  'no strict PASS',
  'most runs',
  'not judged',
];
console.log(markdownTable(heads, [...projects.map(([name, replayed]) => rowOf(name, replayed)), rowOf('all', all)]));
for (const { commit, subject, result } of all.filter(({ result }) => result.reason === 'tampered')) {
  console.log(`\n- ${commit} ${subject}\n  ${result.trigger?.replaceAll('\n', '\n  ')}`);
}
