// The stored runs, backlogs and tasks that a command line can name.
import { describeBacklog, findBacklog, listBacklogs, readBacklogResult } from '../../backlog/query.js';
import { stateFolder } from '../../config/folders.js';
import { listRuns } from '../../journal/overview.js';
import { runsOf } from '../../runs/query.js';
import { realFolder } from '../../system/real-folder.js';
import { unlessUsageError } from '../../system/unless-usage-error.js';
import { isWithin } from '../../system/within.js';
import type { Candidate, Listers } from './candidates.js';

const MOST_RECENT = 50;

/** A shell may insert a candidate as it is, and a list's ids are anyone's text. */
const PLAIN_WORD = /^[\p{L}\p{N}_][\p{L}\p{N}_.,:/@+-]*$/u;

function runs(folder: string): Candidate[] {
  const recent = runsOf(listRuns(stateFolder(process.env)), realFolder(folder)).slice(0, MOST_RECENT);
  return recent.map(({ overview: { status } }) => ({
    value: status.runId,
    description: `${status.verdict ?? status.state}: ${status.task}`,
  }));
}

function backlogs(folder: string): Candidate[] {
  const here = realFolder(folder);
  return listBacklogs(stateFolder(process.env))
    .filter(({ state }) => isWithin(state.started.project, here))
    .slice(0, MOST_RECENT)
    .map(({ state }) => describeBacklog(state))
    .map(({ backlogId, state, list }) => ({ value: backlogId, description: `${state}: ${list}` }));
}

function tasks(folder: string, name: string | undefined): Candidate[] {
  const result = unlessUsageError(() =>
    readBacklogResult(findBacklog(stateFolder(process.env), name, realFolder(folder))),
  );
  return (result?.tasks ?? [])
    .filter(({ id }) => PLAIN_WORD.test(id))
    .map(({ id, state, title }) => ({ value: id, description: `${state}: ${title}` }));
}

export const STORED: Listers = { runs, backlogs, tasks };
