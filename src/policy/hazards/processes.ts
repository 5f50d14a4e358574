import { oneLine } from '../../core/text.js';
import { type Command, showCommand } from '../../shell/effects.js';
import type { UserData } from '../../shell/user-data.js';
import type { Hazard } from './hazard.js';

const WAY_ROUND =
  'End only what you started: with TaskStop if you have it, or with kill and its id written out. If a port is taken, use another.';
/** Each one takes a look at every process of the machine. */
const MAX_CHOICES = 50;

/** A run may signal only the processes that it started. */
export function processesHitBy(commands: Command[], userData: UserData | undefined): Hazard[] {
  if (userData === undefined) return [];
  const choices = commands.flatMap((command) => (command.signals ?? []).map((choice) => ({ command, choice })));
  for (const [at, { command, choice }] of choices.entries()) {
    const others = at < MAX_CHOICES ? userData.othersAmong(choice) : undefined;
    if (others?.length === 0) continue;
    const [first] = others ?? [];
    const why = first
      ? `It would signal process ${first.pid} (${oneLine(first.name, 40)}), which this run did not start.`
      : "Which processes it signals cannot be known before it runs, and some may be the user's.";
    return [{ type: 'hazard', kind: 'user-process', text: showCommand(command), reason: `${why} ${WAY_ROUND}` }];
  }
  return [];
}
