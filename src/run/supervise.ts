// Where a run begins. The numbered files beside this one are its stages, in order.

import type { JournalEvent } from '../core/events.js';
import type { RunView } from '../core/fold.js';
import { omit } from '../core/layout.js';
import type { Result } from '../core/result.js';
import { resolveDestinations } from '../notify/destinations.js';
import { describeEvent } from '../report/progress.js';
import { createProcessTracker, marked } from '../runs/processes.js';
import { recallSecrets, startCommitOf } from '../runs/secrets.js';
import { keepWrittenTask } from '../runs/written-task.js';
import { gatherSecrets } from '../secrets/known.js';
import { addQuoted, readQuoted } from '../secrets/quoted.js';
import { bestEffort } from '../system/best-effort.js';
import { openLog } from '../terminal/log.js';
import { describeFoundCheck } from '../verify/default-checks.js';
import { type ReadRun, readInputs } from './1-read-inputs.js';
import { type OpenedRun, openRun } from './2-open.js';
import { describeMove } from './inputs/project.js';
import { runToVerdict } from './live/loop.js';
import { startReaper } from './live/reaper.js';
import { openRecorder } from './live/recorder.js';
import type { RunHost, RunRequest } from './request.js';

/** One whole run. It rejects only for what stops a run from starting; all else is a verdict. */
export async function superviseRequest(request: RunRequest, host: RunHost): Promise<Result> {
  const read = await readInputs(request, host);
  const opened = await openRun(read, host);
  const reaper = startReaper(opened.folder, host.env);
  try {
    const result = await superviseOpened(opened, read, host);
    await reaper.dismiss();
    return result;
  } catch (error) {
    reaper.summon();
    throw error;
  } finally {
    opened.release();
  }
}

async function superviseOpened(opened: OpenedRun, { inputs, agent }: ReadRun, host: RunHost): Promise<Result> {
  const { folder, started, constants, release } = opened;
  const { destinations, secrets: tokens, variables, warnings } = resolveDestinations(inputs.notify, host.env);
  const audience = { folder, destinations, env: host.env };
  const announcing = new AbortController();
  const quoted = [
    ...(host.quoted ?? []),
    ...(inputs.continuation ? readQuoted(inputs.continuation.folder.quoted) : []),
  ];
  const secrets = gatherSecrets({
    quoted,
    project: started.project,
    workspace: started.workspace,
    env: { ...host.withheld, ...host.env },
    policy: inputs.policy,
    more: tokens,
    startCommit: () => startCommitOf(started, inputs.continuation?.start?.store ?? folder.baseline),
    notSecret: inputs.settings.notSecret,
    earlier: await recallSecrets(folder.state, [inputs.continuation?.named, inputs.continuation?.worked]),
  });
  const { mask, reread } = secrets;
  if (mask(inputs.task) !== inputs.task) keepWrittenTask(folder, inputs.task);
  addQuoted(folder.quoted, [...quoted, ...secrets.quotedIn(`${inputs.task}\n${started.followUp ?? ''}`)]);
  const log = openLog(folder.log, { mask });

  function onEvent(event: JournalEvent, view: RunView): void {
    if (event.type === 'prepared' || event.type === 'stop' || event.type === 'verdict') reread();
    const line = describeEvent(event, view);
    if (line !== undefined) log.write(line.split('\n').map((text) => `[chaperone] ${text}`));
    if (event.type === 'held') {
      void import('../runs/notices.js').then(({ announceHeld }) =>
        announceHeld(audience, view.started, event, announcing.signal),
      );
    }
    // A watcher's mistake is not the run's.
    bestEffort(() => host.onEvent?.(event, view));
  }

  const recorder = openRecorder(folder, started, mask, onEvent);
  try {
    const inherited = omit(agent.inheritable(host.env), (name) => variables.includes(name));
    const context = {
      inputs,
      agent,
      constants,
      folder,
      secrets,
      recorder,
      log,
      env: marked(inherited, 'RUN', folder),
      hostEnv: host.env,
      workspace: started.workspace,
      tracker: createProcessTracker(folder),
    };
    const unconfined = inputs.unconfined === undefined ? [] : [inputs.unconfined];
    const moved = describeMove(inputs);
    const found = describeFoundCheck(inputs.settings.verify, inputs.checks);
    const remains = await runToVerdict(context, { ...host, onEvent }, [...unconfined, ...moved, ...found, ...warnings]);
    const { close } = await import('./7-close.js');
    return await close(context, {
      remains,
      audience: host.quiet ? { ...audience, destinations: [] } : audience,
      release,
      interrupt: host.signal,
    });
  } finally {
    announcing.abort();
    recorder.close();
  }
}
