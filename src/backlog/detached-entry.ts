// The coordinator of a detached backlog.
import { interruptSignal } from '../process/interrupts.js';
import { serveStarter } from '../run/detach/process.js';
import { keepHeapSmall } from '../system/heap.js';
import { coordinate } from './coordinate.js';
import type { OpenedBacklog } from './terms.js';

keepHeapSmall();
serveStarter<OpenedBacklog, null>((backlog, reply) =>
  coordinate(backlog, {
    env: process.env,
    signal: interruptSignal(),
    onEvent: ({ type }) => {
      if (type === 'took_over') reply(null);
    },
  }),
);
