import { adaptersOf, checkAgentArguments } from '../../agents/adapters.js';
import { defaultSettings } from '../../config/defaults.js';
import { applyOverrides, loadSettings, type SettingsRequest } from '../../config/settings.js';
import { messageOf } from '../../core/errors.js';
import { ok, type Patient, problem, type Remark, warning } from '../../core/remark.js';
import { resolveDestinations } from '../../notify/destinations.js';
import { choosePolicy } from '../../policy/choose.js';
import { lintPolicy } from '../../policy/lint.js';
import { checkEvidenceSettings } from '../../run/inputs/evidence.js';
import { inFolderOfChecks } from '../../run/inputs/project.js';
import { unlessUsageError } from '../../system/unless-usage-error.js';
import { resolveChecks } from '../../verify/default-checks.js';
import { examineChecks } from './checks.js';
import { examineArtifacts, examineGit, examineState, examineTerminal } from './machine.js';
import { examineSandbox } from './sandbox.js';

export interface Diagnosis {
  /** Whether a run could start. */
  ok: boolean;
  findings: (Remark & { subject: string })[];
}

interface Options {
  runsChecks?: boolean;
  /** Ends checks that are running. */
  signal?: AbortSignal;
}

interface Examination {
  subject: string;
  examine(patient: Patient, request: SettingsRequest): Remark[] | Promise<Remark[]>;
  /** The cure for what `examine` throws. */
  cure: string;
}

const TERMINAL: Examination = {
  subject: 'terminal',
  examine: examineTerminal,
  cure: 'Install Chaperone again with this Node, on Linux or macOS. In a container, mount /dev/pts.',
};

const EXAMINATIONS: Examination[] = [
  { subject: 'settings', examine: examineSettings, cure: 'Mend the settings file; docs/settings.md has every key.' },
  { subject: 'policy', examine: examinePolicy, cure: 'Mend the policy, or choose a preset with `policy: balanced`.' },
  { subject: 'checks', examine: examineChecks, cure: 'Correct `verify` in the settings.' },
  { subject: 'sandbox', examine: examineSandbox, cure: 'Use --no-sandbox.' },
  { subject: 'git', examine: examineGit, cure: 'Install git.' },
  { subject: 'state', examine: examineState, cure: 'Set CHAPERONE_HOME to another folder.' },
  { subject: 'artifacts', examine: examineArtifacts, cure: 'Set `artifacts` to another folder.' },
];

const OF_THE_MACHINE = ['sandbox', 'state'];

/** Looks at all that a run needs, each part on its own, so that one fault hides no other. It writes nothing, unless it runs the checks. */
export async function diagnose(
  asked: SettingsRequest,
  { runsChecks = false, signal }: Options = {},
): Promise<Diagnosis> {
  const given = { ...asked, flags: asked.overrides ?? {} };
  // `examineSettings` reports what is wrong with the settings.
  const { flags: overrides, ...place } = unlessUsageError(() => inFolderOfChecks(given, asked.env)) ?? given;
  const request = { ...place, overrides };
  const { project, env } = request;
  const loaded = unlessUsageError(() => loadSettings(request));
  const settings = loaded?.settings ?? applyOverrides(defaultSettings(), overrides, project, env);
  const patient = { project, env, settings, settingsLoaded: loaded !== undefined };

  const findings = await carryOut([...(await examinationsOfAgents(patient)), ...EXAMINATIONS], patient, request);
  if (runsChecks && loaded) {
    const { runChecksOnce } = await import('./run-checks.js');
    const examine = (): Promise<Remark[]> => runChecksOnce({ ...request, flags: overrides }, env, signal);
    const checkRun = { subject: 'check run', examine, cure: 'Mend the problems above first.' };
    findings.push(...(await carryOut([checkRun], patient, request)));
  }
  return diagnosisOf(findings);
}

/** Looks only at what a run needs in any project. */
export async function examineMachine(patient: Patient): Promise<Diagnosis> {
  const examinations = EXAMINATIONS.filter(({ subject }) => OF_THE_MACHINE.includes(subject));
  return diagnosisOf(await carryOut([...(await examinationsOfAgents(patient)), ...examinations], patient, patient));
}

async function examinationsOfAgents({ settings }: Patient): Promise<Examination[]> {
  const doctors = await Promise.all((await adaptersOf(settings)).map((adapter) => adapter.loadDoctor()));
  return [
    ...doctors.flatMap(({ ofProgram }) => ofProgram),
    TERMINAL,
    ...doctors.flatMap(({ ofSettings }) => ofSettings),
  ];
}

async function carryOut(
  examinations: Examination[],
  patient: Patient,
  request: SettingsRequest,
): Promise<Diagnosis['findings']> {
  const lists = examinations.map(async ({ subject, examine, cure }) => {
    try {
      return (await examine(patient, request)).map((finding) => ({ subject, ...finding }));
    } catch (error) {
      return [{ subject, ...problem(messageOf(error), cure) }];
    }
  });
  return (await Promise.all(lists)).flat();
}

function diagnosisOf(findings: Diagnosis['findings']): Diagnosis {
  return { ok: findings.every(({ status }) => status !== 'problem'), findings };
}

function examineSettings({ project, env }: Patient, request: SettingsRequest): Remark[] {
  const { settings, notify, sources } = loadSettings(request);
  checkEvidenceSettings({ settings, project, checks: resolveChecks(settings.verify, project) ?? [] }, false);
  checkAgentArguments(settings);
  const { warnings } = resolveDestinations(notify, env);
  return [
    ok(sources.map(({ path }) => path).join(', ') || 'no settings file, so the defaults apply'),
    ...warnings.map((message) =>
      warning(message, 'Set the variable or correct the entry, or take it out of `notify`.'),
    ),
  ];
}

function examinePolicy({ settings, project }: Patient): Remark[] {
  // Apart from `readTerms`, so that broken settings do not hide a broken policy.
  const policy = choosePolicy(settings.policy, project);
  const dead = lintPolicy(policy).map(({ rule, why }) =>
    warning(`${rule} can never decide a call: ${why}`, 'Take the rule out, or narrow what overrules it.'),
  );
  return [ok(policy.name), ...dead];
}
