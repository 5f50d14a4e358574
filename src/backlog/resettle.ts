// The terms with which `backlog resume` goes on: the files as they are now, under the flags of the start and of the resume.

import { isDeepStrictEqual } from 'node:util';
import { forAgentsOf } from '../config/agent-change.js';
import type { Environment } from '../core/layout.js';
import { createMask } from '../core/mask.js';
import type { SettingsInput } from '../core/settings.js';
import { cannotKeepCost, listSettings } from './agents.js';
import type { Given, SettledTerms } from './schedule/events.js';
import type { BacklogState } from './schedule/state.js';
import { warnOfIgnored } from './temporal/ready.js';
import { type BacklogTerms, readBacklogTerms, settleTerms } from './terms.js';

const OPENINGS = ['allowHost', 'allowPort', 'allowRead', 'allowWrite', 'allowEnv'] as const;

export interface Resettled {
  settled: SettledTerms;
  terms: BacklogTerms;
}

export async function resettleTerms(state: BacklogState, more: Partial<Given>, env: Environment): Promise<Resettled> {
  const { started, terms: old } = state;
  const earlier = forAgentsOf(more.flags ?? {}, old.given.flags, old.flags);
  const source = { ...started, flags: overlay(earlier, more.flags), hadSandbox: old.flags.sandbox === true };
  let read = await settleTerms(source, started.tasks, env);
  const isReplaced = more.flags?.maxTokens !== undefined && more.flags.maxCost === undefined;
  if (isReplaced && cannotKeepCost(state, listSettings({ ...started, ...read }, started.tasks, env))) {
    read = await settleTerms({ ...source, flags: { ...source.flags, maxCost: undefined } }, started.tasks, env);
  }
  const keepsChecks = !mayChangeChecks(state, more) && !isDeepStrictEqual(read.flags.verify, old.flags.verify);
  const flags = keepsChecks ? { ...read.flags, verify: old.flags.verify } : read.flags;
  const aboutTerms = [
    ...read.warnings,
    ...(keepsChecks ? ['The backlog keeps the checks with which it started. To change them, give --verify.'] : []),
    ...(started.fleet ? warnOfIgnored(more.flags ?? {}, []) : []),
  ].map(createMask(env));
  const given = {
    flags: read.given,
    jobs: more.jobs ?? old.given.jobs,
    rehearsal: more.rehearsal ?? old.given.rehearsal,
  };
  const terms = keepsChecks ? readBacklogTerms({ ...started, flags }, started.tasks, env) : read.terms;
  return { settled: JSON.parse(JSON.stringify({ flags, given, aboutTerms })) as SettledTerms, terms };
}

/** An empty `--setup` takes back the one that was given before. What the sandbox opens adds up, pause by pause. */
function overlay(earlier: SettingsInput, later: SettingsInput = {}): SettingsInput {
  const opened = OPENINGS.filter((key) => earlier[key] !== undefined && later[key] !== undefined).map((key) => [
    key,
    [...new Set([earlier[key], later[key]].flat())],
  ]);
  const { setup, ...flags }: SettingsInput = { ...earlier, ...later, ...Object.fromEntries(opened) };
  return setup ? { ...flags, setup } : flags;
}

/** An edit of a file must not quietly lower the bar for the remaining tasks. Checks that did not work are no bar. */
function mayChangeChecks({ halt }: BacklogState, { flags }: Partial<Given>): boolean {
  return halt?.fault !== undefined || flags?.verify !== undefined;
}
