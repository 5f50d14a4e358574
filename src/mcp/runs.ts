import { stateFolder } from '../config/folders.js';
import { UsageError } from '../core/errors.js';
import type { Control } from '../core/events.js';
import type { RunView } from '../core/fold.js';
import type { Status } from '../core/status.js';
import { oneLine } from '../core/text.js';
import type { RunFolder } from '../journal/folders.js';
import { readOverview } from '../journal/overview.js';
import { lookAt, markCollected, untilEnded } from '../runs/follow.js';
import { closeIfLost } from '../runs/lost.js';
import { isLost, listProjectRuns, matchProjectRuns } from '../runs/query.js';
import { steerRun } from '../runs/steer.js';
import type { ServerTerms } from './terms.js';

/** Newest first. */
export async function listOwnRuns({ request, env }: ServerTerms): Promise<Status[]> {
  const runs = listProjectRuns(stateFolder(env), request.project);
  return Promise.all(
    runs.map(async ({ folder, overview }) => {
      if (!isLost(overview)) return overview.status;
      await closeIfLost(folder, env);
      return (readOverview(folder) ?? overview).status;
    }),
  );
}

/** Another project's run is as unknown here as one that never was. */
export function findOwnRun({ request, env }: ServerTerms, name: string): RunFolder {
  const [found, ...others] = matchProjectRuns(stateFolder(env), request.project, name);
  if (!found) throw new UsageError(`this project has no run named "${oneLine(name)}". See list_runs.`);
  if (others.length > 0) throw new UsageError(`"${name}" fits ${others.length + 1} runs. Give the whole id.`);
  return found;
}

export async function readOwnRun(terms: ServerTerms, name: string): Promise<RunView> {
  const folder = findOwnRun(terms, name);
  const view = await lookAt(folder, terms.env);
  markCollected(folder, view);
  return view;
}

/** Carries out a command, and gives the run as it stands after it. */
export async function steerOwnRun(terms: ServerTerms, name: string, control: Control): Promise<RunView> {
  const folder = findOwnRun(terms, name);
  const view = await lookAt(folder, terms.env);
  if (view.ending && control.action !== 'stop') {
    throw new UsageError(`run ${folder.id} has ended. Read its verdict with get_run, or go on with follow_up_run.`);
  }
  if (!view.ending) {
    const refusal = refusalOf(terms, view, control);
    if (refusal) throw new UsageError(refusal);
    await steerRun(folder, control);
  }
  if (control.action === 'stop') await untilEnded(folder, terms.env);
  return readOwnRun(terms, folder.id);
}

/** The run itself sees to it that only a held call is answered, and it never holds a denied one. */
function refusalOf(
  { settings, policy }: ServerTerms,
  { started, held }: RunView,
  control: Control,
): string | undefined {
  if (started.interactive) return `run ${started.runId} belongs to the person at its terminal`;
  if (control.action !== 'approve') return undefined;
  if (held.some(({ callId, kind }) => callId === control.callId && kind === 'question')) {
    return control.text?.trim() ? undefined : 'this is a question: give the answer as message';
  }
  const byPerson = `The user can, with \`chaperone approve ${started.runId}\`.`;
  if (settings.onEscalate !== 'wait') {
    return `this server was started without --on-escalate wait, so it approves no call. ${byPerson}`;
  }
  return started.policy.name === policy.name
    ? undefined
    : `run ${started.runId} is under another policy than this server's, so it approves none of its calls. ${byPerson}`;
}
