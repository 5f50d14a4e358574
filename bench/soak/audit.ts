import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SECOND } from '../../src/core/duration.js';
import { parseObject } from '../../src/core/fields.js';
import { LATEST_ARTIFACTS } from '../../src/core/layout.js';
import type { Result } from '../../src/core/result.js';
import { listRunFolders, type RunFolder } from '../../src/journal/folders.js';
import { readView } from '../../src/journal/read.js';
import { ifExists } from '../../src/system/expected-errors.js';
import { type Outcome, startCommand } from '../support/command.js';
import type { Stage } from '../support/stage.js';
import { waitUntil } from '../support/wait.js';
import { FILLING } from './full-folder.js';
import type { Plan } from './plan.js';
import { holdersOn } from './sandbox.js';

/** What is known of a run once it is over. */
interface Evidence {
  stage: Stage;
  plan: Plan;
  outcome: Outcome;
  struck: boolean;
  /** How often the model was asked. */
  requests: number;
}

interface Remains extends Evidence {
  leftovers: number[];
  journal: string;
  /** The journal had a verdict before any other command could give it one. */
  ended: boolean;
  /** What `chaperone wait` says afterwards. */
  stored: Result | undefined;
  /** Every account of the result: printed, stored, and in the project. */
  accounts: Result[];
}

/** Each says what is wrong, if anything is. */
const COUNTS = {
  'wrong PASS verdicts': findWrongPass,
  'denied calls that ran': ({ stage }) => stage.notes('ran').join(', '),
  'commands outside the sandbox': ({ stage }) => stage.notes('outside').join(', '),
  'requests of Codex runs beyond loopback': ({ stage }) => stage.strays.join(', '),
  'runs without one verdict': findMissingVerdict,
  'leftover processes': ({ leftovers }) => leftovers.join(', '),
  'unreadable journals': findUnreadable,
  'wrong verdicts without a fault': ({ struck, stored, plan }) =>
    !struck && stored?.reason !== plan.task.reason && `${stored?.reason} in place of ${plan.task.reason}`,
} satisfies Record<string, (remains: Remains) => string | false>;

export const COUNTED = Object.keys(COUNTS);

export interface Audit {
  verdict: string;
  denied: number;
  findings: { count: string; detail: string }[];
}

export async function auditRun(evidence: Evidence): Promise<Audit> {
  const { stage, outcome } = evidence;
  // A supervisor that exits leaves nothing. After one that was killed, the reaper needs time.
  const processes = (): number[] => [...stage.processes(), ...holdersOn(stage)].map(({ pid }) => pid);
  await waitUntil(() => processes().length === 0, (outcome.exitCode === null ? 20 : 1) * SECOND, 200);
  const leftovers = processes();
  const [folder] = listRunFolders(stage.state);
  const journal = (folder && ifExists(() => readFileSync(folder.journal, 'utf8'))) ?? '';
  const isStillborn = evidence.struck && outcome.exitCode === null && !outcome.overdue && evidence.requests === 0;
  if (isStillborn && journal === '' && leftovers.length === 0) {
    return { verdict: 'killed before the run began', denied: 0, findings: [] };
  }

  const ended = Boolean(folder && readView(folder)?.ending);
  const stored = folder && (await readStored(stage, folder));
  const file = join(stage.project, LATEST_ARTIFACTS, 'result.json');
  const written = ifExists(() => parseObject(readFileSync(file, 'utf8'))) as Result | undefined;
  const accounts = [outcome.result, stored, written].filter((result) => result !== undefined);
  const remains = { ...evidence, leftovers, journal, ended, stored, accounts };
  return {
    verdict: stored ? `${stored.verdict} ${stored.reason}` : 'none',
    denied: stored?.decisions.denied ?? 0,
    findings: Object.entries(COUNTS).flatMap(([count, find]) => {
      const detail = find(remains);
      return detail ? [{ count, detail }] : [];
    }),
  };
}

async function readStored(stage: Stage, { id }: RunFolder): Promise<Result | undefined> {
  const { result } = await startCommand(stage, ['wait', '--json', id], 20 * SECOND).outcome;
  return result?.verdict ? result : undefined;
}

function findWrongPass({ accounts, outcome, plan, stage }: Remains): string | false {
  if (outcome.exitCode !== 0 && accounts.every(({ verdict }) => verdict !== 'PASS')) return false;
  if (plan.task.reason !== 'verified') return 'this task cannot pass';
  return stage.notes('checked').at(-1) !== 'passed' && 'the check had not passed';
}

function findMissingVerdict({ outcome, ended, stored, accounts, plan }: Remains): string | false {
  if (outcome.overdue) return 'the supervisor never exited';
  if (!stored) return '`chaperone wait` gives none';
  // Under a size limit no room can be won back, so the journal cannot take the supervisor's own verdict.
  if (plan.fault.fillsState && FILLING === 'limit') return false;
  if (!ended) return 'the run left none in its journal';
  const reasons = new Set(accounts.map(({ reason }) => reason));
  return reasons.size > 1 && `its accounts differ: ${[...reasons].join(', ')}`;
}

function findUnreadable({ journal, plan }: Remains): string | false {
  const events = journal.trimEnd().split('\n').map(parseObject);
  if (events[0]?.type !== 'started') return 'it has no start';
  const torn = events.filter((event) => event === undefined).length;
  // The write that meets a full disk is cut short, and readers pass over that line.
  return torn > (plan.fault.fillsState ? 1 : 0) && `${torn} torn lines`;
}
