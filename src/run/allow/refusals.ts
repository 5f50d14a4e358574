import type { Call } from '../../core/call.js';
import type { RunView } from '../../core/fold.js';
import type { RunFolder } from '../../journal/folders.js';
import { readJournal } from '../../journal/read.js';
import { fetchCall } from '../../profiles/actions.js';
import { isLoopback } from '../../sandbox/network/addresses.js';

/** Something that a run was refused, however often it asked. */
export interface Refusal {
  call: Call;
  label: string;
  /** The rule that refused it. */
  rule: string;
  times: number;
  /** A person said no to it. */
  byPerson: boolean;
}

/** In the order in which they first came. */
export function listRefusals(folder: RunFolder, { refused, refusedHosts = [] }: RunView): Refusal[] {
  const calls = readCalls(folder, new Set(refused.map(({ callId }) => callId)));
  const refusals = new Map<string, Refusal>();
  for (const { callId, key, denial, byPerson = false } of refused) {
    const call = calls.get(callId);
    if (!call) continue;
    const identity = `${key} ${call.cwd}`;
    const earlier = refusals.get(identity);
    refusals.set(identity, {
      call,
      label: denial.call,
      rule: denial.rule,
      times: (earlier?.times ?? 0) + 1,
      byPerson: byPerson || earlier?.byPerson === true,
    });
  }
  // A port on this machine, or an address that nothing opens, is not a matter for the policy.
  const hosts = new Set(
    refusedHosts.filter(({ host, flag }) => flag !== null && !isLoopback(host)).map(({ host }) => host),
  );
  return [...refusals.values(), ...[...hosts].map(refusalOfHost)];
}

/** The sandbox opens the hosts that the policy lets the agent fetch from. */
function refusalOfHost(host: string): Refusal {
  const call = fetchCall(`https://${host}/`);
  return { call, label: `a connection to ${host}`, rule: 'the sandbox', times: 1, byPerson: false };
}

/** The journal has each call whole, where the run's view has only a label. */
export function readCalls(folder: RunFolder, callIds: Set<number>): Map<number, Call> {
  const calls = new Map<number, Call>();
  for (const event of readJournal(folder)) {
    if (event.type !== 'call' || !callIds.has(event.request)) continue;
    calls.set(event.request, { tool: event.tool, input: event.input, cwd: event.cwd });
  }
  return calls;
}
