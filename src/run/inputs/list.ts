// The inputs of a run of `backlog plan`, new or resumed.
import { accessSync, constants, lstatSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { messageOf, UsageError } from '../../core/errors.js';
import { SETTINGS_FILE } from '../../core/layout.js';
import type { Settings } from '../../core/settings.js';
import { ifExists } from '../../system/expected-errors.js';
import type { RunHost } from '../request.js';
import type { RunInputs } from './inputs.js';

/** The project's settings are for work that changes it. Nothing of that is done here, whatever they say. */
const WITHOUT_WORK: Partial<Settings> = {
  verify: [],
  setup: undefined,
  trials: false,
  review: false,
  requireProof: false,
  plan: 'never',
  worktree: false,
  base: undefined,
  // Only the agent's own ask rules can still want a person. The agent is to do without that call.
  onEscalate: 'defer',
};

export function asListRun(inputs: RunInputs, listFile: string, { checkList }: RunHost): RunInputs {
  const { settings, continuation } = inputs;
  if (!checkList) {
    const id = continuation?.folder.id;
    throw new UsageError(
      `run ${id} is one of \`backlog plan\`. Go on with it by \`chaperone resume ${id} -m MESSAGE\`.`,
    );
  }
  if (settings.screenOnly) {
    throw new UsageError('`backlog plan` does not go with screenOnly, which cannot keep the agent from writing');
  }
  refuseUnusable(listFile, continuation ? 'Move it away first.' : 'Move it away, or name another file with -o.');
  return { ...inputs, checks: [], settings: { ...settings, ...WITHOUT_WORK } };
}

function refuseUnusable(path: string, ifTaken: string): void {
  if (!/.\.ya?ml$/i.test(basename(path))) {
    throw new UsageError(`-o: ${path} would not be read as YAML. Give a name that ends in .yaml or .yml.`);
  }
  if (basename(path).toLowerCase() === SETTINGS_FILE) {
    throw new UsageError(`-o: ${SETTINGS_FILE} would be read as settings. Give another name.`);
  }
  const folder = dirname(path);
  if (!ifExists(() => statSync(folder))?.isDirectory()) throw new UsageError(`-o: no such folder: ${folder}`);
  let isTaken: boolean;
  try {
    isTaken = ifExists(() => lstatSync(path)) !== undefined;
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new UsageError(`-o: cannot write ${path}: ${messageOf(error)}`, { cause: error });
  }
  if (isTaken) throw new UsageError(`${path} exists, and a list overwrites nothing. ${ifTaken}`);
}
