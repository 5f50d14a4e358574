import { setTimeout as sleep } from 'node:timers/promises';
import { DAY } from '../core/duration.js';
import { messageOf } from '../core/errors.js';
import { ABORTED, rethrowUnless } from '../system/expected-errors.js';
import { BUSY_TIMEOUT, connect, explainError, isLocked } from './connection.js';
import { type PipelineDatabase, pipelineDatabase } from './database.js';
import { createMonitor, type Pass } from './monitor.js';
import { createNotifier, type NotifierOptions } from './notifier.js';
import type { Rule } from './rules.js';

interface Target {
  /** An absolute path. */
  database: string;
  name: string;
  busyTimeout?: number;
}

export interface WatchOptions extends Target, NotifierOptions {
  escalateTo: string;
  rules: Rule[];
  /** Milliseconds between passes. Left out, there is one pass. */
  every?: number;
  signal?: AbortSignal;
  onPass(pass: Pass): void;
}

/** Registers, makes passes until it is told to stop, and signs off. */
export function watchPipeline(options: WatchOptions): Promise<void> {
  const { name, every, signal, busyTimeout = BUSY_TIMEOUT } = options;
  return withDatabase(options, async (database) => {
    const notifier = createNotifier(options);
    const makePass = createMonitor(database, { ...options, mask: notifier.mask });
    const warn = (error: unknown): void => options.warn(messageOf(explainError(error, options.database, busyTimeout)));
    const register = (status: string): number =>
      database.transaction(() => database.insert('agents', { name, pid: process.pid, status }));

    register('running');
    try {
      while (!signal?.aborted) {
        try {
          const pass = makePass();
          notifier.afterPass(pass.findings);
          options.onPass(pass);
          if (pass.shutdown || every === undefined) break;
        } catch (error) {
          // A lock that outlasts the timeout may still pass, and nobody would restart the monitor.
          if (every === undefined || !isLocked(error)) throw error;
          warn(error);
        }
        await sleep(Math.min(every, DAY), undefined, { signal }).catch(rethrowUnless(ABORTED));
      }
    } finally {
      await notifier.finish();
      try {
        register('exited');
      } catch (error) {
        warn(error);
      }
    }
  });
}

/** Puts a message in the mailbox of the monitor called `name`. */
export function sendToMonitor(target: Target, body: string): Promise<void> {
  return withDatabase(target, async (database) => {
    database.transaction(() => database.insert('messages', { sender: 'user', target: target.name, body, claimed: 0 }));
  });
}

async function withDatabase(target: Target, work: (database: PipelineDatabase) => Promise<void>): Promise<void> {
  const { database: path, name, busyTimeout = BUSY_TIMEOUT } = target;
  try {
    const connection = connect(path, busyTimeout);
    await work(pipelineDatabase(connection, name)).finally(() => connection.close());
  } catch (error) {
    throw explainError(error, path, busyTimeout);
  }
}
