import { dirname, join, relative } from 'node:path';
import { readFromDisk } from '../../config/files.js';
import { nearestFolderWith } from '../../config/nearest.js';
import type { NewRule } from '../../core/allow-rule.js';
import { UsageError } from '../../core/errors.js';
import type { Started } from '../../core/events.js';
import type { RunView } from '../../core/fold.js';
import { type Environment, PROJECT_POLICY, SETTINGS_FILE } from '../../core/layout.js';
import { PRESETS } from '../../core/settings.js';
import { addAllowRules } from '../../policy/allow/edit.js';
import type { Extensible } from '../../policy/allow/offer.js';
import { choosePolicy, subfoldersFor } from '../../policy/choose.js';
import { loadPolicy } from '../../policy/load.js';
import type { Policy } from '../../policy/policy.js';
import type { Surroundings } from '../../shell/places.js';
import { isWithin } from '../../system/within.js';
import { surroundingsOf } from '../inputs/terms.js';
import { viewOfMachine } from '../inputs/user-data.js';

/** The policy file that takes a run's new rules. It need not exist yet. */
export interface Target extends Extensible {
  path: string;
  /** The file as it was read. Undefined if it is still to be created. */
  found: Uint8Array | undefined;
  /** What it would hold with these rules. */
  contentWith(rules: NewRule[]): Buffer;
  /** What a person should know before it is written. */
  notes: string[];
}

const HEADER = '# What the agent may do in this project. Try a command with: chaperone policy check -- COMMAND';

/** The file that the run used. A preset, or a file that several projects share, is extended instead. */
export function findTarget(started: Started): Target {
  const { project, flags, policy: used } = started;
  const isFromAbove = used.sources[0]?.subfolder !== undefined;
  const isOwn =
    !PRESETS.includes(used.name) && !isFromAbove && (isWithin(project, used.name) || flags.policy !== undefined);
  const path = isOwn ? used.name : join(project, PROJECT_POLICY);
  const found = readFromDisk(path);
  if (isOwn && !found) throw new UsageError(`the run's policy file is gone: ${path}`);
  const bytes = found ?? newFile(started, path);
  const subfolderOf = subfoldersFor(project, nearestFolderWith(SETTINGS_FILE, project, readFromDisk));
  const load = (content: Uint8Array): Policy =>
    loadPolicy(path, { read: (file) => (file === path ? content : readFromDisk(file)), subfolderOf });

  // An ordered file cannot be extended either, so a shared one is looked at before the file that would extend it.
  const policy = (found ? load(bytes) : loadPolicy(used.name)).groups ? refuseOrdered(used.name) : load(bytes);
  const contentWith = (rules: NewRule[]): Buffer => addAllowRules(path, bytes, rules);
  const withRules = (rules: NewRule[]): Policy => load(contentWith(rules));
  return { path, found, policy, contentWith, withRules, notes: notesOn(started, path) };
}

function newFile({ project, flags, policy }: Started, path: string): Buffer {
  const usual = choosePolicy(undefined, project).name;
  // Later runs read the new file unasked, so a looser preset that was chosen for one run must not get into it.
  if (flags.policy !== undefined && policy.name !== 'strict' && policy.name !== usual) {
    throw new UsageError(
      `the run had --policy ${policy.name}, and a preset takes no rules. To make that this project's policy, write "extends: ${policy.name}" into ${path}, and try again.`,
    );
  }
  const base = PRESETS.includes(policy.name) ? policy.name : JSON.stringify(relative(dirname(path), policy.name));
  return Buffer.from(`${HEADER}\nextends: ${base}\n`);
}

function refuseOrdered(path: string): never {
  throw new UsageError(
    `${path} is made of ordered regexes, which cannot name one exact command, path or host. Add a pattern to one of its groups by hand, or rewrite it with allow, deny and escalate lists.`,
  );
}

/** Why a new run that is started like this one would not get the rules in `path`. */
export function notesOn({ flags, settings, configRef }: Started, path: string): string[] {
  const notes =
    configRef === null ? [] : [`Runs with --config-ref ${configRef} get the rules once they are in that ref.`];
  if (settings.policy === undefined || settings.policy === path) return notes;
  const cure = flags.policy === undefined ? `remove the setting "policy: ${settings.policy}"` : 'leave out --policy';
  return [...notes, `For new runs to use ${PROJECT_POLICY}, ${cure}.`];
}

/** Where a run's calls are judged again. All that exists by now counts as the user's. */
export function surroundingsNow({ started, prepared, agents }: RunView, env: Environment): Surroundings {
  const { workspace } = started;
  return {
    ...surroundingsOf(workspace, prepared?.protectedPatterns, env),
    ...viewOfMachine(workspace, env),
    agent: agents.last,
  };
}
