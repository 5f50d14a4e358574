import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa, execaSync } from 'execa';
import { parse } from 'yaml';
import { bareEnvironment, repository } from '../support/cli.js';
import { tempDir } from '../support/temp.js';

type Values = Record<string, string>;

export const readYaml = (path: string) => parse(readFileSync(join(repository, path), 'utf8'));

export function git(cwd: string, ...args: string[]) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  return execaSync('git', [...identity, ...args], { cwd, env: bareEnvironment(), extendEnv: false }).stdout;
}

export function commitAll(dir: string) {
  git(dir, 'add', '--all');
  git(dir, 'commit', '--allow-empty', '--message', 'A commit');
  return git(dir, 'rev-parse', 'HEAD');
}

/** What a CI job starts from. */
export function shallowClone(origin: string, branch: string) {
  const dir = tempDir();
  git(dir, 'clone', '--depth=1', '--branch', branch, pathToFileURL(origin).href, '.');
  return dir;
}

export function runScript(script: string, cwd: string, env: Values) {
  const args = ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script];
  return execa('bash', args, { cwd, env, extendEnv: false, reject: false, stdin: 'ignore', all: true });
}

interface Job {
  workspace: string;
  inputs: Values;
  env?: Values;
  /** The base of the pull request. */
  base?: string;
  actionPath?: string;
}

/** Runs the steps of action.yml as GitHub's runner does. A stand-in takes npm's place: the build is there already. */
export async function runAction({ workspace, inputs, env = bareEnvironment(), base = '', ...job }: Job) {
  const { actionPath = repository } = job;
  const action = readYaml('action.yml');
  const standIns = tempDir({ npm: '#!/bin/sh\necho "npm $1 in $PWD"\n' });
  const context: Values = {
    'github.action_path': actionPath,
    'github.event.pull_request.base.sha': base,
    'github.token': 'the-job-token',
  };
  const expand = (text: string) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => context[name] ?? '');
  const expandAll = (values: Values) => Object.fromEntries(Object.entries(values).map(([k, v]) => [k, expand(v)]));
  for (const [name, input] of Object.entries<Values>(action.inputs)) {
    context[`inputs.${name}`] = inputs[name] ?? expand(input.default ?? '');
  }

  const outcome = { exitCode: 0 as number | undefined, log: '', summary: '' };
  for (const step of action.runs.steps) {
    const files = tempDir({ output: '', summary: '' });
    const folder = expand(step['working-directory']);
    const { exitCode, all } = await runScript(step.run, folder === actionPath ? folder : join(workspace, folder), {
      ...env,
      ...(step.run.startsWith('npm ') && { PATH: `${standIns}:${env.PATH}` }),
      CI: 'true',
      GITHUB_ACTIONS: 'true',
      GITHUB_ACTION_PATH: actionPath,
      GITHUB_SERVER_URL: 'https://github.example',
      GITHUB_OUTPUT: join(files, 'output'),
      GITHUB_STEP_SUMMARY: join(files, 'summary'),
      ...expandAll(step.env),
    });
    for (const [, name, value] of readFileSync(join(files, 'output'), 'utf8').matchAll(/^(\w+)=(.*)$/gm)) {
      context[`steps.${step.id}.outputs.${name}`] = value;
    }
    outcome.exitCode = exitCode;
    outcome.log += `${all}\n`;
    outcome.summary += readFileSync(join(files, 'summary'), 'utf8');
    if (exitCode !== 0) break;
  }
  const outputs = Object.entries<Values>(action.outputs).map(([name, { value }]) => [name, expand(value)]);
  return { ...outcome, outputs: Object.fromEntries(outputs) as Values };
}
