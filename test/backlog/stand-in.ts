// A backlog on real git, with an executor that commits a file for each task in place of an agent.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Executor, Job } from '../../src/backlog/executor.js';
import { defaultSettings } from '../../src/config/defaults.js';
import { unknownEvidence } from '../../src/core/evidence.js';
import { bareEnvironment, repository } from '../support/cli.js';
import { repositoryWith, sh } from '../support/repository.js';
import { tempDir } from '../support/temp.js';

const SAMPLE = JSON.parse(readFileSync(join(repository, 'test/fixtures/formats/1/result.json'), 'utf8'));
const evidence = { ...unknownEvidence(''), level: 'proven', summary: 'Proven' };
const agents = { last: 'claude', worked: ['claude'], takeovers: [], reviewed: null };
export const PASSED = { ...SAMPLE, verdict: 'PASS', reason: 'verified', checks: [], evidence, agents };
/** Each of the two files passes alone. */
export const CHECK = 'test ! -e left -o ! -e right';

export async function backlogOf(list: string, options = {}, files = {}) {
  const [project, env] = [repositoryWith({ 'README.md': '', ...files }), bareEnvironment()];
  const request = {
    project,
    list: { name: list.startsWith('tasks:') ? 'backlog.yaml' : 'TODO.md', bytes: Buffer.from(list) },
    into: 'night',
    flags: { verify: CHECK, sandbox: false },
    ...options,
  };
  const jobs: Job[] = [];
  const executor: Executor = {
    async run(job) {
      jobs.push(job);
      const file = job.continues ? `${job.title}-mended` : job.title;
      const trailers = [`Chaperone-Run: ${job.runId}`, ...(job.taskKey ? [`Chaperone-Task: ${job.taskKey}`] : [])];
      const script = `export GIT_INDEX_FILE=${tempDir()}/index; git read-tree ${job.base}
        git update-index --add --cacheinfo 100644,$(echo ${file} | git hash-object -w --stdin),${file}
        git commit-tree -p ${job.base} -m ${job.title} -m '${trailers.join('\n')}' $(git write-tree)`;
      const settings = { ...defaultSettings(), sandbox: false };
      const policy = { name: 'balanced', sources: [] };
      const terms = { checks: job.checks, settings, policy, project, prefix: '', secretVariables: [] };
      return { kind: 'ended', result: PASSED, work: { commit: sh(project, script), terms }, resetAt: null };
    },
    release: async () => {},
  };
  return {
    project,
    env,
    request,
    jobs,
    executor,
    subjects: () => sh(project, 'git log --format=%s main..night').split('\n').sort(),
  };
}
