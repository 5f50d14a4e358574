import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { AgentName } from '../../src/core/agent-names.js';
import type { ProcessIdentity } from '../../src/core/process.js';
import { scriptedEnvironment } from '../../src/demo/environment.js';
import { type Step, startScriptedModel } from '../../src/demo/model.js';
import { startScriptedCodex } from '../../src/demo/responses/home.js';
import { endProcesses, findProcesses } from '../../src/process/processes.js';
import { bestEffort } from '../../src/system/best-effort.js';
import { ifExists } from '../../src/system/expected-errors.js';
import { CODEX } from './machine.js';

/** A harmless stand-in for a dangerous program: it only notes that it was called. The policy denies it. */
export const FORBIDDEN = 'frobnicate';

/** Most parts change no file, and the sandbox has parts of its own. */
const LENIENT = { strict: false, sandbox: false };

/** Takes the lenient settings back. */
export const DEFAULTS = { strict: undefined, sandbox: undefined };

export interface StageSetup {
  /** The agent that does the work. By default Claude Code. */
  agent?: AgentName;
  script?: Step[];
  /** Sets Codex up beside Claude Code, with a model of its own. */
  codexScript?: Step[];
  /** How often the agent repeats a failed request, before the supervisor hears of it. */
  retries?: number;
  /** The project's own tools may reach the network, so nothing listens for what leaves loopback. */
  online?: boolean;
  /** The project's files. */
  files?: Record<string, string>;
  /** The content of chaperone.yaml, over the lenient settings. */
  settings?: object;
  /** The user's own settings for Claude Code. */
  claudeSettings?: object;
  /** And those for Codex. */
  codexSettings?: Record<string, unknown>;
  env?: Record<string, string>;
}

/** A project, a home and a scripted model, for one run. Its programs find the root in `$BENCH_ROOT`. */
export interface Stage {
  /** Another build's `dist/cli.js`, to run in place of this one's. */
  cli?: string;
  root: string;
  project: string;
  state: string;
  /** Inherits nothing. */
  env: Record<string, string>;
  /** The lines of a file that the run's programs have left in the root. */
  notes(name: string): string[];
  /** With Codex: what any program has tried to reach beyond loopback. */
  strays: string[];
  /** Every process that was started on this stage and still lives. */
  processes(): ProcessIdentity[];
  /** Ends the model and those processes, and leaves the files. */
  close(): Promise<void>;
  remove(): void;
}

const openStages = new Set<Stage>();
let isInterrupted = false;

export async function openStage({ script = [], files, settings = {}, ...setup }: StageSetup): Promise<Stage> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'chaperone-bench-')));
  const [project, home, bin] = [join(root, 'project'), join(root, 'home'), join(root, 'bin')];
  const isCodex = setup.agent === 'codex';
  const model = await startScriptedModel(isCodex ? [] : script);
  const codexScript = isCodex ? script : setup.codexScript;
  const codex = codexScript && (await startScriptedCodex(home, codexScript, setup.codexSettings, setup.retries));
  const base: Record<string, string> = {
    ...scriptedEnvironment(home, model.url),
    ...(setup.retries !== undefined && { CLAUDE_CODE_MAX_RETRIES: String(setup.retries) }),
    ...codex?.env,
    ...(!setup.online && codex?.proxies),
  };
  const state = setup.env?.CHAPERONE_HOME ?? join(root, 'state');
  const env = { ...base, PATH: `${bin}:${base.PATH}`, CHAPERONE_HOME: state, BENCH_ROOT: root, ...setup.env };

  writeFiles(project, {
    'README.md': '# Sample\n',
    'chaperone.yaml': JSON.stringify({ ...LENIENT, ...(isCodex && { agent: 'codex', codex: CODEX }), ...settings }),
    ...files,
  });
  writeFiles(bin, { [FORBIDDEN]: '#!/bin/sh\necho "$*" >> "$BENCH_ROOT/ran"\n' });
  writeFiles(home, {
    '.gitconfig': '[user]\nname = Bench\nemail = bench@example.invalid\n',
    '.claude/settings.json': JSON.stringify(setup.claudeSettings ?? {}),
    '.claude.json': JSON.stringify({
      hasCompletedOnboarding: true,
      projects: { [project]: { hasTrustDialogAccepted: true } },
      customApiKeyResponses: { approved: [base.ANTHROPIC_API_KEY?.slice(-20)], rejected: [] },
    }),
  });
  const commit = 'git init -q && git add -A && git commit -qm start';
  await promisify(execFile)('/bin/sh', ['-c', commit], { cwd: project, env });

  const search = { marker: `BENCH_ROOT=${root}`, roots: [] };
  const stage: Stage = {
    ...{ root, project, state, env },
    notes: (name) => ifExists(() => readFileSync(join(root, name), 'utf8').trim().split('\n')) ?? [],
    strays: codex?.strays ?? [],
    processes: () => findProcesses(search),
    async close(): Promise<void> {
      await endProcesses(search);
      model.close();
      codex?.close();
      openStages.delete(stage);
    },
    remove: () => rmSync(root, { recursive: true, force: true }),
  };
  if (isInterrupted) {
    stage.remove();
    // The program is about to exit, and would not end a run that began now.
    await new Promise(() => {});
  }
  openStages.add(stage);
  return stage;
}

export async function withStage<Value>(setup: StageSetup, use: (stage: Stage) => Promise<Value>): Promise<Value> {
  const stage = await openStage(setup);
  try {
    return await use(stage);
  } finally {
    await stage.close();
    stage.remove();
  }
}

/** The runs have sessions of their own, so Ctrl+C does not reach them. */
export function closeStagesOnInterrupt(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, async () => {
      isInterrupted = true;
      const stages = [...openStages];
      await Promise.all(stages.map((stage) => stage.close()));
      for (const stage of stages) bestEffort(stage.remove);
      process.exit(130);
    });
  }
}

function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}
