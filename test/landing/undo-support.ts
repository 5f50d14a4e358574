import { expect } from 'vitest';
import { act, landingProject, wholeState } from './support.js';

export const USERS_WORK = 'echo mine > mine.txt; git add mine.txt; git commit -qm mine; echo draft > draft.md';

export function project(files = {}) {
  const place = landingProject(files);
  const state = () => wholeState(place.project, place.sh);
  /** A run of shell lines. Those that start with `user:` are the user's, and run between the agent's calls. */
  const play = (steps: string[], flags = {}) =>
    place.run(async (agent) => {
      for (const step of steps) {
        if (step.startsWith('user:')) place.sh(step.slice('user:'.length));
        else await act(agent, place.sh, step);
      }
      await agent.stop();
    }, flags);
  /** Undoes, redoes and undoes again, and gives the first undo. */
  async function undoBothWays(result, options = {}) {
    const before = state();
    const undone = await place.undo(result, options);
    const after = state();
    await place.undo(result, { redo: true });
    expect(state()).toEqual(before);
    await place.undo(result, options);
    expect(state()).toEqual(after);
    return undone;
  }
  return { ...place, state, play, undoBothWays, log: () => place.sh('git log --format=%s').split('\n') };
}
