import { existsSync } from 'node:fs';
import { delimiter, relative, resolve } from 'node:path';
import { WRAPPER } from '../../core/layout.js';
import { ok, type Patient, problem, type Remark, warning } from '../../core/remark.js';
import { shellQuote } from '../../core/text.js';
import { isComputed } from '../../shell/effects.js';
import { findExecutable } from '../../system/program.js';
import { resolveChecks } from '../../verify/default-checks.js';
import { analyseCommand, findScripts } from '../../verify/scripts.js';

const BUILTIN =
  /^(?::|\[\[?|cd|pushd|popd|echo|printf|test|true|false|time|exec|break|continue|return|shift|set|unset|exit|trap|wait|read|umask|ulimit)$/;

/** After these, only the shell can tell which program a name means. */
const OPAQUE = /^(?:\.|source|export|eval|command|type|declare|local|shopt)$/;

/** The checks are read, never run. */
export function examineChecks(patient: Patient): Remark[] {
  const checks = resolveChecks(patient.settings.verify, patient.project);
  const cure = `Run \`chaperone init\` to write ${WRAPPER}, or set \`verify: npm test\` in chaperone.yaml.`;
  if (checks === undefined) {
    return patient.settingsLoaded
      ? [problem('There are no checks, so nothing could show that a task is done.', cure)]
      : [warning('The checks are not known while the settings are broken.', 'Mend the settings first.')];
  }
  if (checks.length === 0) return [warning('Checks are turned off, so every PASS is unverified.', cure)];
  return checks.map((check) => examineCheck(check, patient));
}

function examineCheck(check: string, { project, env, settings }: Patient): Remark {
  const { commands, unknowns } = analyseCommand(check, project);
  // Only what the shell itself starts is looked for on PATH. A launcher such as `uv run` has its own places.
  const programs = commands
    .filter(({ via, startedAs }) => !via && startedAs !== 'function')
    .map(({ argv }) => argv[0] ?? '');
  const changesPath = unknowns.some(({ text }) => text.startsWith('PATH='));
  const opaqueAt = changesPath ? 0 : programs.findIndex((program) => OPAQUE.test(program) || isComputed(program));
  const known = programs.slice(0, opaqueAt < 0 ? undefined : opaqueAt).filter((program) => !BUILTIN.test(program));
  const path = (env.PATH ?? '').split(delimiter).map((folder) => resolve(project, folder));
  const scripts = findScripts(check, project);
  // The setup command, or an earlier command of the check, may yet make what is missing.
  const gradeOf = (isFirst: boolean): typeof problem => (isFirst && settings.setup === undefined ? problem : warning);

  const absent = known.find((name) => !name.includes('/') && !findExecutable(name, { PATH: path.join(delimiter) }));
  if (absent !== undefined) {
    const cure = `Install it, or start it as the project does, such as with \`npx ${absent}\` or \`uv run ${absent}\`.`;
    return gradeOf(absent === known[0])(`${check}: ${absent} is not on PATH.`, cure);
  }
  const missing = scripts.find((script) => !existsSync(script));
  if (missing !== undefined) {
    const isFirst = opaqueAt < 0 && (known.length === 1 || resolve(project, known[0] ?? '') === missing);
    return gradeOf(isFirst)(`${check}: there is no ${relative(project, missing)}.`, 'Write it, or correct the check.');
  }
  const locked = known.find(
    (name) =>
      name.includes('/') && scripts.includes(resolve(project, name)) && !findExecutable(resolve(project, name), env),
  );
  if (locked === undefined) return ok(check);
  return gradeOf(locked === known[0])(
    `${check}: ${locked} is not executable.`,
    `Run \`chmod +x ${shellQuote(locked)}\`.`,
  );
}
