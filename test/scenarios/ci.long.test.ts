import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { resultJsonSchema } from '../../src/report/schema.js';
import { COMMAND } from '../report/support.js';
import { commitAll, git, readYaml, runAction, runScript, shallowClone } from '../report/workflow.js';
import { cliPath, repository } from '../support/cli.js';
import { bash, claude, DONE, scenario } from '../support/scenario.js';
import { tempDir, writeFiles } from '../support/temp.js';

const FILES = {
  'package.json': JSON.stringify({ scripts: { test: 'grep -q 42 answer.txt' } }),
  'answer.txt': '41\n',
};
const FIX = bash('echo 42 > answer.txt');
const PRINTED = '::error::made-up\n  ::stop-commands::made-up ##[error]made-up\r::add-mask::made-up ##vso[made-up]';

/** A branch whose settings would let any work pass, checked out as a CI job does. The project is its origin. */
async function aPullRequest(script: Parameters<typeof scenario>[0]['script']) {
  const job = await scenario({ script, files: { ...FILES, 'chaperone.yaml': 'fixRounds: 1\n' }, setUp: false });
  const base = git(job.project, 'rev-parse', 'HEAD');
  git(job.project, 'switch', '--create', 'topic');
  writeFiles(job.project, { 'chaperone.yaml': 'fixRounds: 0\n' });
  commitAll(job.project);
  git(job.project, 'switch', 'main');
  return { ...job, base, workspace: shallowClone(job.project, 'topic') };
}

test("the GitHub example runs under the base's settings, in a new home, and pushes the fix", async () => {
  // Under the branch's own settings, the first DONE would end in FAIL.
  const { project, workspace, base, env } = await aPullRequest([DONE, FIX, DONE]);
  const { fix, commit } = readYaml('examples/github.yml').jobs;
  const { with: given } = fix.steps.find(({ id }) => id === 'chaperone');
  const inputs = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, String(value)]));

  const { exitCode, log, outputs, summary } = await runAction({ workspace, inputs, base, env });
  expect(exitCode, log).toBe(0);
  expect(outputs).toMatchObject({ verdict: 'PASS', reason: 'verified' });
  expect(summary).toContain('## ✅ PASS');
  expect(readFileSync(outputs.patch, 'utf8')).toContain('+42');
  const result = JSON.parse(readFileSync(outputs.result, 'utf8'));
  expect(z.fromJSONSchema(resultJsonSchema()).parse(result)).toMatchObject({ fixRounds: 1 });

  const temp = tempDir();
  cpSync(outputs.artifacts, join(temp, 'chaperone'), { recursive: true });
  const variables = { ...env, RUNNER_TEMP: temp, BRANCH: 'topic' };
  const pushed = await runScript(commit.steps.at(-1).run, shallowClone(project, 'topic'), variables);
  expect(pushed.exitCode, pushed.all).toBe(0);
  expect(git(project, 'show', 'topic:answer.txt')).toBe('42');
});

test('the GitLab example does the same', async () => {
  const { project, workspace, env } = await aPullRequest([DONE, FIX, DONE]);
  const jobs = readYaml('examples/gitlab.yml');
  const variables = {
    ...env,
    CHAPERONE_DIR: repository,
    CI: 'true',
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
    CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: 'topic',
    CI_SERVER_FQDN: 'gitlab.example',
    CI_PROJECT_PATH: 'project',
    GITLAB_USER_NAME: 'test',
    GITLAB_USER_EMAIL: 'test@example.com',
  };
  const ran = await runScript(jobs.chaperone.script.join('\n'), workspace, variables);
  expect(ran.exitCode, ran.all).toBe(0);
  expect(readFileSync(join(workspace, jobs.chaperone.artifacts.reports.junit), 'utf8')).toContain('failures="0"');

  const second = shallowClone(project, 'topic');
  for (const path of jobs.chaperone.artifacts.paths)
    cpSync(join(workspace, path), join(second, path), { recursive: true });
  git(second, 'config', `url.${project}.insteadOf`, 'https://oauth2:token@gitlab.example/project.git');
  // The first job must not block a pipeline, so the second also starts after a verdict that is not PASS.
  expect(jobs.chaperone.rules).toMatchObject([{ when: 'manual', allow_failure: true }]);
  const failed = shallowClone(project, 'topic');
  cpSync(join(second, 'acceptance/artifacts'), join(failed, 'acceptance/artifacts'), { recursive: true });
  writeFileSync(join(failed, 'acceptance/artifacts/latest/result.json'), '{"verdict": "FAIL"}');
  expect((await runScript(jobs['chaperone-commit'].script.join('\n'), failed, variables)).exitCode).toBe(1);
  expect(git(failed, 'diff', '--cached')).toBe('');

  const pushed = await runScript(jobs['chaperone-commit'].script.join('\n'), second, {
    ...variables,
    PUSH_TOKEN: 'token',
    GIT_ALLOW_PROTOCOL: 'file',
  });
  expect(pushed.exitCode, pushed.all).toBe(0);
  expect(git(project, 'show', 'topic:answer.txt')).toBe('42');
});

test("the guide's command runs as written", async () => {
  const { project, env } = await aPullRequest([DONE, FIX, DONE]);
  const [, command] = /```sh\n(.*)\n```/.exec(readFileSync(join(repository, 'docs/ci.md'), 'utf8')) ?? [];
  const workspace = tempDir();
  git(workspace, 'clone', '--branch=topic', project, '.');
  const bin = tempDir({ chaperone: `#!/bin/sh\nexec node '${cliPath}' "$@"\n` });
  symlinkSync(claude, join(bin, 'claude'));

  const { exitCode, stdout, all } = await runScript(command, workspace, {
    ...env,
    CI: 'true',
    PATH: `${bin}:${env.PATH}`,
  });
  expect(exitCode, all).toBe(0);
  expect(stdout).toMatch(/^✅ PASS — Make the failing tests pass\n/);
});

test('a FAIL leaves every report, and nothing that was printed becomes a command', async () => {
  const { project, env } = await scenario({
    script: [bash("echo 'one ##[error]made-up' > answer.txt"), bash('sudo true'), { text: PRINTED }],
    files: { ...FILES, 'printed.txt': PRINTED },
  });
  const inputs = { task: PRINTED, verify: 'cat printed.txt; false', args: '--fix-rounds=0' };
  const { exitCode, log, outputs, summary } = await runAction({ workspace: project, inputs, env });

  expect(exitCode, log).toBe(1);
  expect(outputs).toMatchObject({ verdict: 'FAIL', reason: 'checks_failed' });
  expect(log).toMatch(/^::error title=Chaperone FAIL \(checks_failed\)::/m);
  expect(log).toContain('made-up');
  expect(log.replace(/^::\w+ title=Chaperone [\w ()]+::/gm, '')).not.toMatch(COMMAND);
  expect(summary).toContain('sudo true');
  expect(readFileSync(outputs.patch, 'utf8')).toContain('+one ##[error]made-up');
  expect(readFileSync(join(outputs.artifacts, 'junit.xml'), 'utf8')).toContain('failures="2"');
});
