import * as z from 'zod';
import type { AgentDoctor } from '../agent/adapter.js';
import { readFromDisk } from '../config/files.js';
import { messageOf } from '../core/errors.js';
import { asFields, asText } from '../core/fields.js';
import { ok, type Patient, problem, type Remark, warning } from '../core/remark.js';
import { findExecutable } from '../system/program.js';
import { chooseAccount, findOverruledAuth } from './account.js';
import { inheritable } from './environment.js';
import { locateClaude } from './executable.js';
import { findBudgetBlocker, findHookBlockers } from './settings/obstacles.js';
import { readUserSettings, sourceOf, type UserSettings, valueAt } from './settings/read.js';

const rules = z.array(z.unknown()).optional();

/** The keys that people most often write themselves. Claude Code checks many more. */
const settingsSchema = z.object({
  permissions: z.object({ allow: rules, ask: rules, deny: rules }).optional(),
  env: z.object({}).optional(),
  model: z.string().optional(),
});

/** The fields of a sign-in that name a person or an organisation. Claude Code may show them on its screen. */
const NAMES = ['displayName', 'fullName', 'organizationName'];

export const DOCTOR: AgentDoctor = {
  ofProgram: [
    { subject: 'claude', examine: examineClaude, cure: 'Install Claude Code again, or name it with --claude.' },
    { subject: 'sign-in', examine: examineSignIn, cure: 'Set the key, or take `auth` out of the settings.' },
  ],
  ofSettings: [{ subject: 'hooks', examine: examineHooks, cure: "Mend Claude Code's settings." }],
  payer: (patient) => chooseAccount(patient.settings.auth, readSettingsOf(patient)).payer,
  privateParts(patient) {
    const { state, variables } = readSettingsOf(patient);
    return { names: NAMES.flatMap((field) => asText(asFields(state.oauthAccount)[field]) ?? []), variables };
  },
};

async function examineClaude({ settings, env }: Patient): Promise<Remark[]> {
  const claude = await locateClaude(settings.claude, inheritable(env), !settings.screenOnly);
  if ('cause' in claude) return [problem(claude.cause, claude.cure)];
  const { path, version } = claude;
  if (version !== undefined) return [ok(`Claude Code ${version} at ${path}`)];
  if (settings.screenOnly) return [ok(path)];
  return [warning(`${path} does not tell its version.`, 'Run it with --version, and install it again if that fails.')];
}

/** Only that there is a sign-in: whether the provider accepts it would take a paid request to learn. */
function examineSignIn(patient: Patient): Remark[] {
  const { settings } = patient;
  const account = chooseAccount(settings.auth, readSettingsOf(patient));
  const { method, payer } = account;
  const overruled = findOverruledAuth(settings.auth, account);
  if (overruled) return [warning(overruled, "Take that out of Claude Code's set-up, or leave `auth` out.")];
  if (method !== 'none') return [ok(`${payer} pays`)];
  const orKey = settings.auth === 'subscription' ? '' : ', or set ANTHROPIC_API_KEY';
  return [problem('Claude Code is not signed in.', `Run \`claude\` and sign in${orKey}.`)];
}

function examineHooks(patient: Patient): Remark[] {
  const { settings } = patient;
  const userSettings = readSettingsOf(patient);
  const blockers = settings.screenOnly
    ? [warning('With screenOnly, calls that never prompt go unjudged.', 'Turn it off wherever hooks can run.')]
    : findHookBlockers(userSettings).map(({ cause, cure }) => problem(`Chaperone's hooks are blocked: ${cause}`, cure));
  const budgetBlocker = settings.maxCost !== undefined && findBudgetBlocker(userSettings);
  const findings = [
    ...userSettings.files.flatMap(({ path }) => examineSettingsFile(path)),
    ...blockers,
    ...(budgetBlocker ? [problem(budgetBlocker.cause, budgetBlocker.cure)] : []),
    ...examineClaudeSandbox(userSettings),
  ];
  if (findings.length > 0) return findings;
  const ownHooks = sourceOf(userSettings, 'hooks.PreToolUse');
  const note = ownHooks ? `; the PreToolUse hooks in ${ownHooks} can rewrite a call after it is judged` : '';
  return [ok(`nothing in Claude Code's settings blocks them${note}`)];
}

function readSettingsOf({ settings, project, env }: Patient): UserSettings {
  return readUserSettings({ folder: project, env, args: settings.claudeArg });
}

function examineClaudeSandbox({ merged, env }: UserSettings): Remark[] {
  if (valueAt(merged, 'sandbox.enabled') !== true || process.platform !== 'linux') return [];
  const missing = ['bwrap', 'socat'].filter(
    (name) => !valueAt(merged, `sandbox.${name}Path`) && !findExecutable(name, env),
  );
  if (missing.length === 0) return [];
  const remark = valueAt(merged, 'sandbox.failIfUnavailable') === true ? problem : warning;
  return [
    remark(
      `Claude Code's sandbox is on, and cannot work without ${missing.join(' and ')}.`,
      'Install bubblewrap and socat.',
    ),
  ];
}

function examineSettingsFile(path: string): Remark[] {
  const fault = findFault(path);
  const cure = 'Mend or remove the file: Claude Code stops at a dialog about it.';
  return fault === undefined ? [] : [problem(`Claude Code cannot read ${path}: ${fault}`, cure)];
}

function findFault(path: string): string | undefined {
  try {
    const text = Buffer.from(readFromDisk(path) ?? []).toString();
    // trim() drops a byte-order mark too.
    const issue = settingsSchema.safeParse(JSON.parse(text.trim() || '{}')).error?.issues[0];
    return issue && `${issue.path.join('.') || 'its content'}: ${issue.message.replace('Invalid input: ', '')}`;
  } catch (error) {
    // The parser may quote the file, which can hold keys.
    return messageOf(error).replace(/, (?:\.{3})?".* is not valid JSON$/s, ' in JSON');
  }
}
