import { resolve } from 'node:path';
import type { Call } from '../core/call.js';
import type { Judgement, Reach } from '../core/decision.js';
import { PLAN_FILE } from '../core/layout.js';
import { conductOf, REVIEWER, restrictToReading } from '../policy/conduct.js';
import { judge } from '../policy/judge.js';
import { judgeListWriter } from '../policy/list-writer.js';
import { judgePlanning } from '../policy/planning.js';
import type { ToolAction } from '../profiles/actions.js';
import { readCall } from '../profiles/profiles.js';
import { watchWrites } from '../verify/written.js';
import { inSandbox, viewOfSandbox } from './inputs/sandbox-view.js';
import { surroundingsOf } from './inputs/terms.js';
import { viewOfMachine } from './inputs/user-data.js';
import type { RunContext } from './live/context.js';

const NO_REACH: Reach = { written: [], runs: 'nothing' };

/** The run's policy, as it applies at the present stage. */
export function createGate(context: RunContext): (call: Call) => Judgement {
  const { inputs, constants, workspace, folder, hostEnv, recorder, tracker } = context;
  const { started } = recorder.view();
  const machine = viewOfMachine(workspace, hostEnv, {
    store: () => context.store,
    project: started.project,
    startedAt: started.at,
    isInWorktree: started.worktree !== null,
    isResumed: inputs.continuation?.start?.baseline !== undefined,
    isSandboxed: Boolean(inputs.settings.sandbox),
    listProcesses: () => tracker.scan().map(({ pid }) => pid),
  });
  const run = { store: () => context.store, isInWorktree: started.worktree !== null };
  const sandbox = viewOfSandbox({ ...machine, project: workspace }, inputs.settings, run);
  const subagents: string[] = [];
  const beforeWrite = watchWrites(workspace, folder.baseline);
  return (call) => {
    const view = recorder.view();
    const { actions } = readCall(call);
    for (const action of actions) if (action.type === 'subagent' && action.name) subagents.push(action.name);
    const outside = {
      ...surroundingsOf(workspace, view.prepared?.protectedPatterns, hostEnv),
      ...machine,
      agent: view.agents.last,
      subagents,
      hidden: inputs.settings.hidden,
    };
    if (inputs.listFile !== undefined) {
      return { ...judgeListWriter(inputs.policy, call, outside), onlyReads: true, reach: NO_REACH };
    }
    const surroundings = inSandbox(outside, sandbox);
    // The agent was invited to write a plan, so even a strict policy lets it.
    const isPlan = (action: ToolAction): boolean =>
      action.type === 'write' && resolve(call.cwd ?? workspace, action.path) === resolve(workspace, PLAN_FILE);
    const writesPlan = inputs.settings.plan !== 'never' && actions.every(isPlan);
    const decision = (view.stage === 'plan' || writesPlan ? judgePlanning : judge)(inputs.policy, call, surroundings);
    if (view.isReviewing && decision.decision !== 'deny')
      return { ...restrictToReading(decision, conductOf(call, surroundings), REVIEWER), reach: NO_REACH };

    // It takes a second analysis of the call, so it is skipped where nothing depends on it.
    const isEarly = view.baseline === undefined || (view.prepared?.beforeTrialFollows === true && !view.before);
    const isWatched = isEarly || (decision.writes && constants.checks.length > 0);
    if (decision.decision === 'deny' || (!isWatched && run.isInWorktree)) return decision;
    const { onlyReads, ...reach } = conductOf(call, surroundings);
    if (isWatched) for (const path of reach.written) beforeWrite(path);
    return { ...decision, ...(onlyReads && { onlyReads }), ...(!run.isInWorktree && { reach }) };
  };
}
