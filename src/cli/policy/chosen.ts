import type { Command } from 'commander';
import type { Policy } from '../../policy/policy.js';
import { inSandbox, viewOfSandbox } from '../../run/inputs/sandbox-view.js';
import { protectedBy, readTerms, surroundingsOf } from '../../run/inputs/terms.js';
import { viewOfMachine } from '../../run/inputs/user-data.js';
import type { Surroundings } from '../../shell/places.js';
import { folderOf } from '../shared.js';

/** The policy and the surroundings that a run in this folder would have. */
export function chosenBy(command: Command): { policy: Policy; context: Surroundings; json: boolean } {
  const {
    policy,
    sandbox,
    config,
    json = false,
  } = command.opts<{ policy?: string; sandbox?: boolean; config?: string; json?: boolean }>();
  const project = folderOf(command);
  const terms = readTerms({ project, config, flags: { policy, sandbox } }, process.env);
  const context = {
    ...surroundingsOf(project, protectedBy(terms, project), process.env),
    ...viewOfMachine(project, process.env),
  };
  return { policy: terms.policy, context: inSandbox(context, viewOfSandbox(context, terms.settings)), json };
}
