// `doctor --live`: one small task on the user's own account, in a temporary project.

import { mkdirSync, mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { adapterOf } from '../../../agents/adapters.js';
import { findSandboxObstacle } from '../../../checker/choose-sandbox.js';
import { dashed } from '../../../config/setting.js';
import { loadSettings, type SettingsRequest } from '../../../config/settings.js';
import { type AgentName, DEFAULT_AGENT } from '../../../core/agent-names.js';
import { UsageError } from '../../../core/errors.js';
import { describeObstacle } from '../../../core/obstacle.js';
import type { Patient } from '../../../core/remark.js';
import type { Settings, SettingsInput } from '../../../core/settings.js';
import { PROFILES, profileOf } from '../../../profiles/profiles.js';
import { asData, type ResolvedTerms } from '../../../run/inputs/resolved-terms.js';
import { readTerms } from '../../../run/inputs/terms.js';
import { removeFolder } from '../../../system/remove.js';
import { type Diagnosis, examineMachine } from '../diagnose.js';
import { writeBugReport } from './bug-report.js';
import { runTask } from './run.js';
import { CHECK, type Stage, setStage } from './stage.js';
import { judgeSteps, type LiveStep, type Observed } from './steps.js';

/** In US dollars. The agent's own instructions make most of the cost. */
const USUAL_MAX_COST = 1;
/** For an agent that reports no cost. */
const USUAL_MAX_TOKENS = 200_000;

/** These say which agent runs, and how. The user's other settings are about their own project. */
const INHERITED: (keyof Settings)[] = [
  'agent',
  ...PROFILES.flatMap(({ settings }) => settings),
  'auth',
  'model',
  'fallbackModel',
  'sandbox',
];
const ALLOWED_FLAGS: string[] = [...INHERITED, 'maxCost', 'maxTokens', 'timeout'];

/** What the task may spend. An agent that reports no cost has no limit on that. */
interface Limits {
  maxCost: number | null;
  maxTokens?: number;
}

export interface Bill extends Limits {
  payer: string;
}

export interface LiveDiagnosis extends Diagnosis, Limits {
  agent: AgentName;
  /** `inconclusive`: nothing is known to be broken, but a step was not shown. */
  outcome: 'passed' | 'failed' | 'inconclusive';
  steps: LiveStep[];
  costUsd: number | null;
  /** The masked file for a bug report. */
  report: string;
}

export interface LiveWatcher {
  signal?: AbortSignal;
  /** Called before anything is spent. */
  onStart(bill: Bill): void;
  onFindings(findings: Diagnosis['findings']): void;
  /** Called once for each step, in order, as soon as it is settled. */
  onStep(step: LiveStep): void;
}

export async function diagnoseLive(request: SettingsRequest, watcher: LiveWatcher): Promise<LiveDiagnosis> {
  const flags = flagsOfTask(request);
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'chaperone-doctor-')));
  const work = join(root, 'work');
  try {
    mkdirSync(work);
    const diagnosis = await diagnoseOn(setStage(work, flags.agent), { ...request, overrides: flags }, watcher, root);
    await removeFolder(work);
    return diagnosis;
  } catch (error) {
    await removeFolder(root);
    throw error;
  }
}

function flagsOfTask(request: SettingsRequest): SettingsInput {
  const given = request.overrides ?? {};
  const other = Object.keys(given).find((key) => !ALLOWED_FLAGS.includes(key));
  if (other !== undefined) {
    const allowed = ALLOWED_FLAGS.map((key) => `--${dashed(key)}`).join(', ');
    throw new UsageError(
      `--live has a task and a project of its own, so it takes no --${dashed(other)}. It takes ${allowed}.`,
    );
  }
  const { settings } = loadSettings(request);
  return {
    ...Object.fromEntries(INHERITED.map((key) => [key, settings[key]])),
    ...limitsOf(given, settings),
    timeout: given.timeout ?? '5m',
    verify: CHECK,
    plan: 'never',
    fixRounds: 1,
    restarts: 0,
    onEscalate: 'defer',
  };
}

function limitsOf(given: SettingsInput, settings: Settings): Pick<SettingsInput, 'maxCost' | 'maxTokens'> {
  const { maxCost, maxTokens } = given;
  const { title, reportsCost } = profileOf(settings.agent ?? DEFAULT_AGENT);
  if (reportsCost)
    return { maxCost: maxCost ?? Math.min(settings.maxCost ?? USUAL_MAX_COST, USUAL_MAX_COST), maxTokens };
  if (maxCost !== undefined)
    throw new UsageError(`${title} reports no cost. Give --max-tokens in place of --max-cost.`);
  return { maxTokens: maxTokens ?? Math.min(settings.maxTokens ?? USUAL_MAX_TOKENS, USUAL_MAX_TOKENS) };
}

async function diagnoseOn(
  stage: Stage,
  { env, overrides }: SettingsRequest,
  watcher: LiveWatcher,
  root: string,
): Promise<LiveDiagnosis> {
  const { project, policy } = stage;
  const readPolicyOnly = (path: string): Buffer | undefined => (path === policy ? readFileSync(path) : undefined);
  const terms = asData(readTerms({ project, flags: { ...overrides, policy } }, env, readPolicyOnly));
  const { settings } = terms;
  const { agent = DEFAULT_AGENT, maxCost = null, maxTokens } = settings;
  const doctor = await (await adapterOf(agent)).loadDoctor();
  const patient = { project, env, settings, settingsLoaded: true };
  const { ok: isReady, findings } = await examineMachine(patient);
  if (isReady) watcher.onStart({ payer: doctor.payer(patient), maxCost, maxTokens });
  watcher.onFindings(findings);

  const { steps, run } = isReady ? await followSteps(stage, terms, patient, watcher) : { steps: [], run: undefined };
  const outcome = isReady ? outcomeOf(steps) : 'failed';
  const costUsd = run?.result?.usage.costUsd ?? null;
  const diagnosis = { ok: outcome === 'passed', outcome, agent, findings, steps, costUsd, maxCost, maxTokens };
  const report = join(root, 'chaperone-doctor.json');
  const details = { result: run?.result, journal: run?.events, terminal: run?.log.split('\n') };
  writeBugReport(report, { ...diagnosis, ...details }, patient, doctor);
  return { ...diagnosis, report };
}

async function followSteps(
  stage: Stage,
  terms: ResolvedTerms,
  patient: Patient,
  { signal, onStep }: LiveWatcher,
): Promise<{ steps: LiveStep[]; run: (Observed & { log: string }) | undefined }> {
  let told = 0;
  function tellSettled(steps: LiveStep[], isOver: boolean): void {
    for (const step of steps.slice(told)) {
      if (!isOver && step.status !== 'ok' && step.status !== 'unavailable') return;
      told += 1;
      onStep(step);
    }
  }
  const run = await runTask(stage, terms, {
    env: patient.env,
    signal,
    unconfined: await whyUnconfined(patient),
    onChange: (observed) => tellSettled(judgeSteps(observed), false),
  });
  const steps = judgeSteps(run);
  // What came later can undo a step that was shown to be fine, as a second escape from the sandbox would.
  for (const step of steps.slice(0, told)) if (step.status === 'problem') onStep(step);
  tellSettled(steps, true);
  return { steps, run };
}

async function whyUnconfined({ settings, env, project }: Patient): Promise<string | undefined> {
  if (!settings.sandbox) return 'The sandbox is turned off, so it was not tried.';
  const obstacle = await findSandboxObstacle({ ...settings, screenOnly: false }, env, project);
  return obstacle && `This machine has no sandbox, so commands are not confined. ${describeObstacle(obstacle)}`;
}

function outcomeOf(steps: LiveStep[]): LiveDiagnosis['outcome'] {
  if (steps.some(({ status }) => status === 'problem')) return 'failed';
  return steps.every(({ status }) => status === 'ok' || status === 'unavailable') ? 'passed' : 'inconclusive';
}
