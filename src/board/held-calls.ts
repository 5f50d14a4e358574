import { inFolder } from '../core/call.js';
import type { HeldCall } from '../core/events.js';
import { recentMap } from '../core/recent-map.js';
import type { RunFolder } from '../journal/folders.js';
import { readJournal } from '../journal/read.js';
import { shellLineOf } from '../profiles/actions.js';

/** The page asks all the time, and a journal can be long. */
const known = recentMap<string>(100);

/** A call is held under a short name: the start of a command, or a tool without its arguments. Whoever approves it must see all. */
export function readWholeCall(folder: RunFolder, held: HeldCall): string {
  const key = `${folder.dir} ${held.callId}`;
  const text = known.get(key) ?? findInJournal(folder, held.callId) ?? held.call;
  known.set(key, text);
  return text;
}

function findInJournal(folder: RunFolder, callId: number): string | undefined {
  for (const event of readJournal(folder)) {
    if (event.type !== 'call' || event.request !== callId) continue;
    const { tool, input } = event;
    const whole = shellLineOf(event) ?? `${tool} ${JSON.stringify(input, null, 2)}`;
    return inFolder(whole, event.folder);
  }
  return undefined;
}
