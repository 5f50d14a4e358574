import { type Command, showCommand } from '../../shell/effects.js';
import type { StashEntry, UserData } from '../../shell/user-data.js';
import type { Hazard } from './hazard.js';

const REASON =
  "This could take a stash entry that is the user's: all worktrees of a repository share the list. Leave theirs alone. To take back your own, find it with git stash list, and pop it by its name in a call of its own.";

export interface StashUse {
  hazards: Hazard[];
  /** The commands that drop an entry which holds only the run's own work. */
  harmlessDrops: Command[];
}

/** Follows the list of stashes through the commands of one line. */
export function followStashes(commands: Command[], userData: UserData | undefined): StashUse {
  const use: StashUse = { hazards: [], harmlessDrops: [] };
  if (userData === undefined || commands.every(({ stash }) => !stash || stash.verb === 'push')) return use;
  const entries: StashEntry[] = [...userData.stashes()];
  let mayHaveChanged = false;
  for (const command of commands) {
    const { stash } = command;
    if (stash?.verb === 'push') {
      // With nothing to save it adds no entry, and the pop that follows takes the user's.
      const adds = !mayHaveChanged && stash.takesAll && userData.hasChangesToStash();
      if (adds) entries.unshift({ isRuns: true, mayBeDropped: false });
    } else if (stash) {
      const taken = stash.at === undefined ? entries : entries.slice(stash.at, stash.at + 1);
      // To apply an entry that one has named takes nothing from the list, and is no accident.
      const isHarmless = stash.verb === 'apply' && stash.isNamed;
      if (!isHarmless && taken.some(({ isRuns }) => !isRuns)) {
        use.hazards.push({ type: 'hazard', kind: 'user-stash', text: showCommand(command), reason: REASON });
      }
      const isSure = !mayHaveChanged && stash.at !== undefined && taken[0]?.mayBeDropped;
      if (stash.verb === 'drop' && isSure) use.harmlessDrops.push(command);
      if (stash.verb !== 'apply') entries.splice(stash.at ?? 0, 1);
    }
    mayHaveChanged ||= command.name === 'git' && command.changes !== undefined && command.words[0] !== 'add';
  }
  return use;
}
