// The supervisor of a detached run.
import { interruptSignal } from '../../process/interrupts.js';
import { describeEvent } from '../../report/progress.js';
import { keepHeapSmall } from '../../system/heap.js';
import type { RunRequest } from '../request.js';
import { superviseRequest } from '../supervise.js';
import { serveStarter } from './process.js';
import type { DetachedRun } from './start.js';

keepHeapSmall();
serveStarter<RunRequest, DetachedRun>((request, reply) =>
  superviseRequest(request, {
    env: process.env,
    detached: true,
    signal: interruptSignal(),
    onEvent: (event, view) => {
      if (event.type === 'started') reply({ runId: event.runId, terms: describeEvent(event, view) ?? '' });
    },
  }),
);
