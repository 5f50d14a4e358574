// One issue of beads, and whether `bd ready` would offer it for what it says of itself.
import * as z from 'zod';
import { fault, type Place, type Skip } from '../item.js';
import { anyId, anyLines, anyText } from '../json.js';
import { plainWord, type State, stateOfRow, stateOfWord, unknownState } from '../states.js';

const namedPriority = z
  .string()
  .regex(/^P?\d$/i)
  .transform((text) => Number(text.at(-1)));

export const issueRow = z.looseObject({
  id: anyId,
  title: z.string(),
  description: anyText,
  design: anyText,
  acceptance_criteria: anyLines,
  status: anyText,
  issue_type: anyText,
  priority: z.union([z.number(), namedPriority], 'expected a number, or P0 to P4').nullish(),
  defer_until: anyText,
  parent: anyId.nullish().catch(null),
  dependencies: z.array(z.looseObject({ depends_on_id: anyId, type: anyText })).nullish(),
});

export type Row = z.infer<typeof issueRow> & { place(): Place };

export interface Standing {
  state: State;
  holdsParts?: boolean;
}

/** Rows that beads keeps for its own agents. Their parts may be work, as a molecule's steps are. */
const NOT_WORK = ['message', 'agent', 'role', 'rig', 'event', 'gate', 'molecule', 'merge-request', 'milestone'];

/** An issue that is blocked by one with the status `pinned` is ready, though that one never closes. */
const BY_STATUS = new Map<string, Standing>([
  ['open', { state: 'open' }],
  ['closed', { state: 'done' }],
  ['inprogress', { state: { reason: 'is in progress, so someone has claimed it', holdsUp: true } }],
  ['hooked', { state: { reason: 'is hooked, so an agent has claimed it', holdsUp: true } }],
  ['pinned', { state: { reason: 'is pinned, so it is no work', holdsUp: false } }],
  ['tombstone', { state: { reason: 'was deleted', holdsUp: false } }],
]);

export function standingOf(row: Row, now: number): Standing {
  const byStatus = standingOfStatus(row);
  if (byStatus.state === 'done' || isDeleted(row)) return byStatus;
  const until = row.defer_until ? Date.parse(row.defer_until) : now;
  if (Number.isNaN(until)) throw fault(row.place(), 'defer_until: expected a date');
  if (until > now) return { state: held(`is deferred until ${row.defer_until}`), holdsParts: true };
  if (row.is_template === true) return { state: held('is a template'), holdsParts: true };
  if (byStatus.state !== 'open') return byStatus;
  if (row.pinned === true) return { state: held('is pinned, so it is no work') };
  if (row.ephemeral === true || row.wisp === true) return { state: held('is a wisp, which beads does not keep') };
  const type = row.issue_type ?? '';
  return NOT_WORK.includes(type) ? { state: held(`has the type ${type}, which is no work`) } : byStatus;
}

export function isDeleted({ status }: { status?: unknown }): boolean {
  return status === 'tombstone';
}

/** A project may add statuses of its own. `bd ready` offers none of them, even one that sounds open. */
function standingOfStatus(row: Row): Standing {
  const { status, place } = row;
  // Lines without a status were not written by beads, and may have a flag such as `done`.
  if (!status) return { state: stateOfRow(row, place), holdsParts: true };
  const known = BY_STATUS.get(plainWord(status));
  if (known) return known;
  const state = stateOfWord(status);
  if (state === undefined || state === 'open') throw unknownState(place(), 'status', status);
  return { state, holdsParts: !plainWord(status).endsWith('review') };
}

export function held(reason: string): Skip {
  return { reason, holdsUp: true };
}
