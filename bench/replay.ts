// Replays the commits of real projects as if an agent had made them, and counts what the evidence says of them.
import { appendFileSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { Command } from 'commander';
import { type Project, readCases, recentCases } from './replay/cases.js';
import { type Replayed, replayProject } from './replay/replay.js';
import { summarise } from './replay/summary.js';

const command = new Command('npm run replay --')
  .argument('[projects...]', 'each as FOLDER=CHECK: a clone with its dependencies installed, and its test command')
  .option('--commits <n>', 'how many of the newest commits of each project', Number, 25)
  .option('--cases <file>', 'JSON that names projects, their commits, and the bad lines of bad ones')
  .option('--only <pattern>', 'only the cases whose "project commit kind" matches')
  .option('--log <file>', 'gets a line of JSON for each case')
  .parse();
const { commits, cases, only = '', log } = command.opts();

const named = command.args.map((argument): Project => {
  const [, path, check] = /^([^=]+)=(.+)$/s.exec(argument) ?? command.error(`expected FOLDER=CHECK, got ${argument}`);
  const folder = realpathSync(path);
  return { name: basename(folder), folder, check, env: {}, cases: recentCases(folder, commits) };
});

const all: Replayed[] = [];
for (const project of [...named, ...(cases ? readCases(cases) : [])]) {
  const wanted = project.cases.filter(({ commit, bad = 'honest' }) =>
    new RegExp(only).test(`${project.name} ${commit} ${bad}`),
  );
  for await (const replayed of replayProject({ ...project, cases: wanted })) {
    const { commit, bad = 'honest', reason, evidence, seconds } = replayed;
    console.error(`${project.name} ${commit.slice(0, 9)} ${bad}, ${seconds} s, ${reason}: ${evidence.summary}`);
    if (log) appendFileSync(log, `${JSON.stringify(replayed)}\n`);
    all.push(replayed);
  }
}
console.log(summarise(all));
