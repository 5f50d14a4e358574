// The settings that a backlog gives its runs.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { flagsOfMode } from '../config/defaults.js';
import { UsageError } from '../core/errors.js';
import { type Environment, WRAPPER } from '../core/layout.js';
import { createMask } from '../core/mask.js';
import type { SettingsInput } from '../core/settings.js';
import { readTerms, type Terms } from '../run/inputs/terms.js';
import { findObstacle } from '../sandbox/obstacle.js';
import { sha256 } from '../system/hash.js';
import { INCLUDE_FILE } from '../workspace/furnish.js';
import { readerAtRef } from '../workspace/git-ref.js';
import { warnOfLacking } from '../workspace/lacking.js';
import { pin } from './pinned.js';
import type { BacklogStarted } from './schedule/events.js';
import type { Task } from './task.js';

type Source = Pick<BacklogStarted, 'project' | 'flags' | 'config' | 'configRef'>;

interface Settled extends Pick<BacklogStarted, 'flags' | 'settingsFiles' | 'pinned' | 'warnings'> {
  /** Where a new branch starts. */
  base: string | undefined;
}

/** Tries every task's settings now, so that none fails on them in the night. Gives the flags with a backlog's defaults. */
export async function settleTerms(source: Source, tasks: Task[], env: Environment): Promise<Settled> {
  const { settings, settingsSources, checks, chosen } = termsOf(source, undefined, env);
  const { base, worktree, artifacts, ...given } = JSON.parse(JSON.stringify(source.flags)) as SettingsInput;
  const obstacle = settings.sandbox === false ? undefined : await findObstacle(env, source.project);
  if (obstacle && settings.sandbox)
    throw new UsageError(`the sandbox does not work here: ${obstacle.cause} ${obstacle.cure}`);
  const flags: SettingsInput = {
    ...flagsOfMode('backlog', chosen),
    sandbox: settings.sandbox ?? obstacle === undefined,
    // Fixed now, so that a job can be described without reading a file.
    ...(checks && { verify: checks }),
    maxCost: settings.maxCost,
    ...given,
  };
  const pinned = tryTerms({ ...source, flags }, tasks, env);
  const settingsFiles = settingsSources.map(({ path, text }) => ({ path, sha256: sha256(text) }));
  return {
    flags,
    settingsFiles,
    pinned,
    base: settings.base,
    warnings: [
      ...(obstacle ? [`The tasks run without the sandbox. ${obstacle.cause} ${obstacle.cure}`] : []),
      // Each run would say so too, but only after the person has left.
      ...(await warnOfLacking({
        project: source.project,
        checks: checks ?? [],
        getsIgnored: settings.setup !== undefined || existsSync(join(source.project, INCLUDE_FILE)),
      })),
    ],
  };
}

/** Gives what the terms were read from, for each policy that the tasks name. */
export function tryTerms(source: Source, tasks: Task[], env: Environment): BacklogStarted['pinned'] {
  const unlike = new Map(tasks.filter(({ done }) => !done).map((task) => [JSON.stringify(task.settings), task]));
  return Object.fromEntries(
    [...unlike.values()].map((task) => [flagsOf(source, task).policy ?? '', pin(usableTerms(source, task, env))]),
  );
}

function usableTerms(source: Source, task: Task, env: Environment): Terms {
  const terms = termsOf(source, task, env);
  const { checks, settings } = terms;
  if (checks === undefined) {
    throw new UsageError(
      `no checks, so nothing could show that task ${task.id} is done. Give --verify "npm test", run \`chaperone init\` to write ${WRAPPER}, or choose --no-verify.`,
    );
  }
  const stored = JSON.stringify([flagsOf(source, task), settings.setup]);
  if (createMask(env)(stored) !== stored) {
    throw new UsageError(
      'a check or another setting holds a secret, and a backlog stores its settings. Have the command read it from a variable.',
    );
  }
  return terms;
}

export function flagsOf({ flags }: Source, task: Task | undefined): SettingsInput {
  return { ...flags, ...task?.settings };
}

export function termsOf(source: Source, task: Task | undefined, env: Environment): Terms {
  const { project, config, configRef } = source;
  const read = configRef === undefined ? undefined : readerAtRef(project, configRef);
  return readTerms({ project, config, flags: flagsOf(source, task) }, env, read);
}
