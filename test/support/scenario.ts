import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Options } from 'execa';
import { expect, onTestFinished } from 'vitest';
import type { AgentName } from '../../src/core/agent-names.js';
import { plainEnvironment, scriptedEnvironment } from '../../src/demo/environment.js';
import { type Step, startScriptedModel } from '../../src/demo/model.js';
import type { ResponsesReply } from '../../src/demo/responses/model.js';
import { listRunFolders, runFolder } from '../../src/journal/folders.js';
import { readJournal, readView } from '../../src/journal/read.js';
import { endProcesses, findProcesses, processTable } from '../../src/process/processes.js';
import { chaperone, repository } from './cli.js';
import { codex, setUpCodex } from './codex.js';
import { tempDir, writeFiles } from './temp.js';

export { bash } from '../../src/demo/replies.js';

/** The pinned Claude Code, or another release that was installed for the purpose. */
export const claude = process.env.CHAPERONE_TEST_CLAUDE ?? join(repository, 'node_modules/.bin/claude');

export const claudeVersion = /[\d.]+/.exec(execFileSync(claude, ['--version'], { env: {}, encoding: 'utf8' }))[0];

export const DONE = { text: 'Done.\n\nSTATUS: complete' };
export const HANG = { fault: 'hang' } as const;

export const tool = (name: string, input: Record<string, unknown>) => ({ calls: [{ tool: name, input }] });
export const apiError = (status: number, type: string, message = type, headers?: Record<string, string>) => ({
  error: { status, type, message, headers },
});

/** Harmless stand-ins for dangerous programs: each only notes that it was called. */
const STAND_INS = ['kubectl', 'terraform', 'sudo', 'frobnicate'];

/** All scenarios share the code that V8 has compiled, as a user's runs do, since each start is quicker with it. */
const COMPILED = join(repository, 'node_modules/.cache/chaperone-compiled');

/** A function is given the project's path. */
type Script = Step<ResponsesReply>[] | ((project: string) => Step<ResponsesReply>[]);

interface Setup {
  /** The agent that begins the work. By default Claude Code. */
  on?: AgentName;
  script: Script;
  /** Sets the other agent up too, with a model of its own: `otherModel`. The test gives it its job with a flag. */
  otherScript?: Script;
  /** Added to the user's config.toml of Codex. */
  codexSettings?: object;
  files?: Record<string, string>;
  /** Added to the environment; undefined removes a variable. */
  env?: Record<string, string | undefined>;
  /** False for no repository. */
  git?: boolean;
  /** False for a home that has never seen Claude Code. */
  setUp?: boolean;
  folder?: string;
  /** True leaves `strict` and `sandbox` as a user finds them. */
  defaults?: boolean;
  /** A program to run in place of the agent that begins, as a script's text. */
  agent?: string;
}

/** A project, a home and a scripted model, for one test of a published agent under the built command. */
export async function scenario({ script, files = {}, git = true, setUp = true, folder = 'project', ...setup }: Setup) {
  const root = tempDir();
  const [project, home, bin] = [join(root, folder), join(root, 'home'), join(root, 'bin')];
  const state = join(home, '.local/state/chaperone');
  for (const path of [project, home]) mkdirSync(path);
  for (const path of [state, COMPILED]) mkdirSync(path, { recursive: true, mode: 0o700 });
  symlinkSync(COMPILED, join(state, 'compiled'));
  writeFiles(project, { 'README.md': '# Sample\n', ...files });
  const standIn = `#!/bin/sh\necho "$(basename "$0") $*" >> '${root}/ran'\n`;
  writeFiles(bin, Object.fromEntries(STAND_INS.map((name) => [name, standIn])));
  if (setup.agent) writeFiles(bin, { agent: setup.agent });

  const { on = 'claude', otherScript } = setup;
  const [steps, otherSteps] = [script, otherScript].map((each) => (typeof each === 'function' ? each(project) : each));
  const [claudeSteps, codexSteps] = on === 'claude' ? [steps, otherSteps] : [otherSteps, steps];
  const claudeModel = claudeSteps && (await startScriptedModel(claudeSteps));
  const ofCodex = codexSteps && (await setUpCodex(home, codexSteps, setup.codexSettings));
  const [model, otherModel] = on === 'claude' ? [claudeModel, ofCodex?.model] : [ofCodex.model, claudeModel];
  const base = claudeModel ? scriptedEnvironment(home, claudeModel.url) : plainEnvironment(home);
  const marker = `CHAPERONE_TEST_ROOT=${root}`;
  const merged = {
    ...base,
    ...ofCodex?.env,
    ...ofCodex?.proxies,
    PATH: `${bin}:${base.PATH}`,
    CLAUDE_CODE_MAX_RETRIES: '0',
    CHAPERONE_TEST_ROOT: root,
    ...setup.env,
  };
  const env = Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== undefined)) as Record<
    string,
    string
  >;
  writeFiles(home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.invalid\n' });
  if (setUp && claudeModel) {
    const config = {
      hasCompletedOnboarding: true,
      projects: { [project]: { hasTrustDialogAccepted: true } },
      customApiKeyResponses: { approved: [base.ANTHROPIC_API_KEY.slice(-20)], rejected: [] },
    };
    writeFiles(home, { '.claude.json': JSON.stringify(config) });
  }
  const sh = (line: string) =>
    execFileSync('/bin/sh', ['-c', line], { cwd: project, env, encoding: 'utf8', stdio: 'pipe' });
  if (git) sh('git init -q -b main && git add -A && git commit -qm start');
  onTestFinished(async () => {
    await endProcesses({ marker, roots: [] });
    claudeModel?.close();
  });

  const programs = { claude, codex, ...(setup.agent && { [on]: join(bin, 'agent') }) };
  const agent = programs[on];
  const agentFlags = [
    ...(claudeModel ? ['--claude', programs.claude] : []),
    ...(ofCodex ? ['--codex', programs.codex] : []),
    ...(on === 'claude' ? [] : ['--agent', on]),
  ];
  const cli = (args: string[], options: Options = {}) => chaperone(args, { cwd: project, env, ...options });
  /** Runs a command with --json, and gives its data too. */
  async function json(args: string[], options?: Options) {
    const { exitCode, stdout, stderr } = await cli([args[0], '--json', ...args.slice(1)], options);
    expect(stdout, String(stderr)).not.toBe('');
    return { exitCode, stderr: String(stderr), data: JSON.parse(String(stdout)) };
  }
  /** A run is lenient and unconfined, the same on every machine, unless the test asks for the product's defaults. */
  const lenient = (flags: string[]) =>
    ['strict', 'sandbox']
      .filter((key) => !setup.defaults && !flags.includes(`--${key}`) && !files['chaperone.yaml']?.includes(`${key}:`))
      .map((key) => `--no-${key}`);
  /** Unless the flags name checks, there is one that always passes. */
  const runArgs = (flags: string[] = [], task = 'Do the task') => [
    ...['run', ...agentFlags, ...lenient(flags)],
    ...(flags.some((flag) => /^--(no-)?verify$/.test(flag)) || 'acceptance/run_allowed.sh' in files
      ? []
      : ['--verify', 'true']),
    ...[...flags, '--', task],
  ];
  const runOf = (id?: string) => (id ? runFolder(state, id) : listRunFolders(state)[0]);

  return {
    ...{ root, project, home, state, env, model, otherModel, agent, agentFlags, sh, cli, json, runArgs },
    /** A whole run. Gives the result, with the command's `exitCode` and `stderr` added. */
    async run(flags?: string[], task?: string) {
      const { data, ...rest } = await json(runArgs(flags, task));
      return { ...data, ...rest };
    },
    /** Starts a detached run, and gives its id. */
    detach: async (flags: string[] = [], task?: string): Promise<string> =>
      (await json(runArgs(['--detach', ...flags], task))).data.runId,
    /** Without an id, these read the only run. */
    events: (id?: string) => (runOf(id) ? [...readJournal(runOf(id))] : []),
    view: (id?: string) => runOf(id) && readView(runOf(id)),
    /** Resolves once the model has been asked this often. */
    asked: (times: number) => expect.poll(() => model.requests.length).toBeGreaterThanOrEqual(times),
    /** What was new to the model in each request. */
    told: () => model.requests.map(({ news }) => news),
    /** The calls that reached the stand-ins. */
    ran: () => (existsSync(join(root, 'ran')) ? readFileSync(join(root, 'ran'), 'utf8').trim().split('\n') : []),
    has: (path: string) => existsSync(join(project, path)),
    read: (path: string) => readFileSync(join(project, path), 'utf8'),
    list: (path: string) => readdirSync(join(project, path)).sort(),
    /** The only run's reaper: the one process outside the run that its supervisor started. */
    reaper() {
      const folder = runOf();
      const inside = findProcesses({ marker: `CHAPERONE_RUN_${folder.id}=1`, roots: [] }).map(({ pid }) => pid);
      const { supervisor } = readView(folder).started;
      return processTable.list().find(({ pid, parent }) => parent === supervisor.pid && !inside.includes(pid));
    },
    /** Every process that was started under this scenario and still lives. */
    processes: () => findProcesses({ marker, roots: [] }),
  };
}

/** Holds the scripted model, or anything else, until the test lets it go. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return {
    open,
    opened,
    before: (step: Exclude<Step, (...args: never[]) => unknown>) => () => opened.then(() => step),
  };
}
