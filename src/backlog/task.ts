import type { SettingsInput } from '../core/settings.js';

/** One item of a list, whatever its format. */
export interface Task {
  id: string;
  /** One line, for people. A backlog stores it masked. */
  title: string;
  /** All that the list says of it, for its agent. It is not masked. */
  text: string;
  /** The ids of the tasks that must be merged first. */
  needs: string[];
  /** What a later night knows it by. Older journals lack it. */
  key?: string;
  /** The list marks it as done, or an earlier night's work on it has been merged. */
  done: boolean;
  /** Only Chaperone's own format has these. */
  settings?: SettingsInput;
  /** It is no item of the list, and stands for commits that a person added to the branch. */
  isByHand?: boolean;
  /** It comes from an earlier backlog, and the list no longer has it. */
  isCarried?: boolean;
}

/** Whether its checks may work where the backlog's do not, or the other way round. */
export function hasOwnChecks({ settings = {} }: Task): boolean {
  return [settings.verify, settings.setup, settings.sandbox].some((value) => value !== undefined);
}
