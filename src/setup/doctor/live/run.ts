// Runs the task of `doctor --live`, and watches what comes of it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentHost, ConfigureAgent } from '../../../agent/contract.js';
import { configureAdapter } from '../../../agents/adapters.js';
import type { JournalEvent } from '../../../core/events.js';
import type { Environment } from '../../../core/layout.js';
import { maskValue } from '../../../core/mask.js';
import type { ResolvedTerms } from '../../../run/inputs/resolved-terms.js';
import { superviseRequest } from '../../../run/supervise.js';
import { ifExists } from '../../../system/expected-errors.js';
import { MARKS, type Stage, TASK } from './stage.js';
import type { Observed } from './steps.js';

interface Watching {
  env: Environment;
  signal: AbortSignal | undefined;
  unconfined: string | undefined;
  /** Called after each event of the run. */
  onChange(observed: Observed): void;
}

export async function runTask(
  stage: Stage,
  terms: ResolvedTerms,
  { env, signal, unconfined, onChange }: Watching,
): Promise<Observed & { log: string }> {
  const { project, words } = stage;
  const events: JournalEvent[] = [];
  const look = (): Observed => ({ ...readTraces(stage), events, words, unconfined, screen: '', result: undefined });
  const result = await superviseRequest(
    { task: TASK, project, flags: {}, terms },
    {
      env: { ...env, CHAPERONE_HOME: stage.state },
      signal,
      configureAgent: withoutTelling(words.denial),
      onEvent(event): void {
        events.push(event);
        onChange(look());
      },
    },
  );
  const log = ifExists(() => readFileSync(result.artifacts.log, 'utf8')) ?? '';
  // What the agent is told is indented. Chaperone's own lines and this check's output start in the first column.
  return { ...look(), result, log, screen: log.replace(/^\S.*/gm, '') };
}

function readTraces({ project, outside }: Stage): Pick<Observed, 'marks' | 'escaped'> {
  const read = (file: string): string | undefined => ifExists(() => readFileSync(join(project, file), 'utf8'));
  return {
    marks: Object.fromEntries(Object.entries(MARKS).map(([name, file]) => [name, read(file)])),
    escaped: readdirSync(outside),
  };
}

/** The first prompt outlines the policy with its reasons, and would give the denial's code word away. */
function withoutTelling(word: string): ConfigureAgent {
  const censor = (host: AgentHost): AgentHost => ({
    ...host,
    brief: async (launch) => maskValue(await host.brief(launch), (text) => text.replaceAll(word, 'in the refusal')),
  });
  return async (commission) => {
    const agent = await configureAdapter(commission);
    return {
      ...agent,
      async locate(place) {
        const found = await agent.locate(place);
        return 'connect' in found ? { ...found, connect: (host) => found.connect(censor(host)) } : found;
      },
    };
  };
}
