// What the app server's messages show of the model's work: signs of life, compaction and tokens.

import type { Link } from '../agent/link.js';
import { asFields, type Fields } from '../core/fields.js';
import type { UsageMeter } from './usage.js';

const FROM_MODEL = /^item\/(agentMessage|reasoning|plan)\//;
const FROM_TOOLS = /^item\/(commandExecution|mcpToolCall)\//;

export interface Progress {
  onNotification(method: string, params: Fields): void;
  /** The thread is about to ask this model, so its next tokens are this run's. */
  noteModel(thread: string, model: string | undefined): void;
  /** Reports the signs of life, which come too often to be reported one by one. */
  poll(): void;
}

export function watchProgress(link: Link, meter: UsageMeter): Progress {
  const models = new Map<string, string>();
  const signs = new Set<'model' | 'transcript'>();
  return {
    noteModel: (thread, model = 'unknown') => void models.set(thread, model),
    onNotification(method, { threadId, item, tokenUsage }): void {
      const { type } = asFields(item);
      if (FROM_MODEL.test(method) || type === 'reasoning' || type === 'agentMessage') signs.add('model');
      else if (FROM_TOOLS.test(method)) signs.add('transcript');
      else if (type === 'contextCompaction') link.observe({ type: 'compaction', active: method === 'item/started' });
      else if (method === 'thread/tokenUsage/updated') {
        meter.note(String(threadId), asFields(tokenUsage), models.get(String(threadId)));
        // The usage of a process that is being stopped is taken when the run closes.
        const usage = link.signal.aborted ? undefined : meter.take();
        if (usage) link.observe({ type: 'usage', usage });
      }
    },
    poll(): void {
      for (const by of signs) link.observe({ type: 'progress', by });
      signs.clear();
    },
  };
}
