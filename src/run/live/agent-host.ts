import type { AgentHost } from '../../agent/contract.js';
import type { Supervisor } from '../../core/agent.js';
import { killMarkedProcesses, marked, markingLine } from '../../runs/processes.js';
import { briefAgent } from '../4-brief-agent.js';
import { createGate } from '../5-judge-calls.js';
import type { RunContext } from './context.js';

/** The run's side of the contract with the agent. */
export function hostAgent(
  context: RunContext,
  machine: Omit<Supervisor, 'judge'>,
  display: AgentHost['display'],
): AgentHost {
  const { folder, tracker, constants, workspace, signal } = context;
  const marks = marked(marked({}, 'RUN', folder), 'AGENT', folder);
  return {
    supervisor: { ...machine, judge: createGate(context) },
    brief: (launch) => briefAgent(context, launch),
    workspace,
    env: marked(context.env, 'AGENT', folder),
    folders: { own: folder.agent, state: folder.state },
    display,
    processes: {
      markingLine: markingLine('AGENT', folder),
      marks,
      helperMarks: marked(marks, 'HELPER', folder),
      add: tracker.add,
      end(agent) {
        tracker.scan();
        return killMarkedProcesses('AGENT', folder, agent ? [agent] : []);
      },
    },
    sandbox: context.sandbox && { ...context.sandbox, prefix: context.sandbox.prefix() },
    interactive: constants.interactive,
    startedAt: context.recorder.view().started.at,
    extractPatterns: context.inputs.policy.extractPatterns,
    signal,
  };
}
