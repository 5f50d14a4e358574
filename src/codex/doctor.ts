import type { AgentDoctor } from '../agent/adapter.js';
import { ok, type Patient, problem, type Remark, warning } from '../core/remark.js';
import { profileOf } from '../profiles/profiles.js';
import { findSignIn, type SignIn } from './account.js';
import { findRefusal } from './agent.js';
import { locateCodex, TESTED_VERSION, warnOfVersion } from './executable.js';
import { findHooked, readUserConfig } from './settings.js';

const { install, signIn } = profileOf('codex');

export const DOCTOR: AgentDoctor = {
  ofProgram: [
    { subject: 'codex', examine: examineCodex, cure: `Install it with \`${install}\`, or name it with --codex.` },
    { subject: 'sign-in', examine: examineSignIn, cure: "Mend Codex's settings, or take `auth` out of Chaperone's." },
  ],
  ofSettings: [{ subject: 'codex', examine: examineSettings, cure: "Mend Codex's settings." }],
  payer: (patient) => signInOf(patient).payer,
};

async function examineCodex({ settings, env }: Patient): Promise<Remark[]> {
  const codex = await locateCodex(settings.codex, env);
  if ('cause' in codex) return [problem(codex.cause, codex.cure)];
  const cure = `Try it with \`chaperone doctor --live --agent codex\`, or install ${TESTED_VERSION}.`;
  return [ok(`Codex ${codex.version} at ${codex.path}`), ...warnOfVersion(codex).map((text) => warning(text, cure))];
}

/** Only that there is a sign-in: whether the provider accepts it would take a paid request to learn. */
function examineSignIn(patient: Patient): Remark[] {
  const { payer, isFound } = signInOf(patient);
  if (isFound) return [ok(`for Codex, ${payer} pays`)];
  return [problem(`Codex is not signed in: ${payer}.`, `${signIn}, or set the variable that holds its key.`)];
}

function examineSettings({ settings, project, env }: Patient): Remark[] {
  // This reads the project's own files too, and throws for one that would end a run at its start.
  findHooked(project, env);
  const refusal = findRefusal({ settings, interactive: false });
  return refusal ? [problem(refusal, 'Take it out of the flags or the settings.')] : [];
}

function signInOf({ settings, env }: Patient): SignIn {
  return findSignIn(settings.auth, readUserConfig(env), env);
}
