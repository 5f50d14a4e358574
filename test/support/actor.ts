import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { createLink } from '../../src/agent/link.js';
import { detailsOf } from '../../src/claude/tools.js';
import { NO_USAGE } from '../../src/core/fold.js';

/** Above the highest id that Linux gives. Zero would not do: it is the session of most processes in some containers. */
const NO_PROCESS = { pid: 2 ** 22 + 1, startTime: 'none' };

/** What a script can make the fake agent do. Each call resolves with the supervisor's answer. */
function actorFor(host, briefing, launch) {
  const link = createLink(host.supervisor, host.signal, host.workspace, (call) => detailsOf(call, host.workspace, {}));
  const ask = (send) =>
    new Promise<{ kind: string; reason?: string; context?: string }>((resolve) => send(link.expect(resolve)));
  const call = (tool, input) =>
    ask((request) => link.observeCall({ tool, input }, { request, via: 'hook', agent: 'main' }));
  return {
    ...{ host, briefing, launch, call, workspace: host.workspace },
    /** The command is judged, and never run. */
    bash: (command: string) => call('Bash', { command }),
    /** Runs the command in the workspace, if it is allowed. */
    async run(command: string) {
      if ((await call('Bash', { command })).kind !== 'allow') return;
      const options = { cwd: host.workspace, env: host.env, extendEnv: false, reject: false };
      await execa('/bin/bash', ['-c', command], { ...options, stdio: 'ignore' });
    },
    /** Does `work` while a call of git is open, so that all of it is the run's, whatever the policy would say of it. */
    async within(work: () => unknown) {
      const { kind } = await call('Bash', { command: 'git add .' });
      if (kind !== 'allow') throw new Error(`the call was answered with ${kind}`);
      await work();
    },
    /** Ends a reply, and gives what the supervisor has to say before the next. */
    endReply: (agent = 'main') => ask((request) => link.observe({ type: 'batch', agent, outcomes: [], request })),
    prompt: () => ask((request) => link.observe({ type: 'prompt', request })),
    stop: (message = 'STATUS: complete') =>
      ask((request) => link.observe({ type: 'stop', message, background: [], request })),
    /** Writes files with the Write tool, where it is allowed. Null removes a file. */
    async edit(files: Record<string, string | null>) {
      for (const [name, content] of Object.entries(files)) {
        const path = join(host.workspace, name);
        if ((await call('Write', { file_path: path, content: content ?? '' })).kind !== 'allow') continue;
        if (content === null) rmSync(path);
        else {
          mkdirSync(dirname(path), { recursive: true });
          writeFileSync(path, content);
        }
      }
    },
    use: (usage) => link.observe({ type: 'usage', usage: { ...NO_USAGE, models: [launch.agent], ...usage } }),
    /** The provider fails, and the turn ends with that. */
    fail: (fault, resetAt = null) => link.observe({ type: 'provider_fault', fault, message: fault, resetAt }),
    spend: (costUsd: number) => link.observe({ type: 'usage', usage: { ...NO_USAGE, costUsd } }),
  };
}

export type Actor = ReturnType<typeof actorFor>;

/** An agent that is a function in this process. `script` is called anew for each launch. */
export function fakeAgent(script: (actor: Actor) => Promise<unknown>, hooked: string[] = []) {
  const connect = (host) => ({
    launch(launch) {
      void (async () => {
        const briefing = await host.brief(launch);
        const { sessionId, resume: resumed } = briefing;
        host.supervisor.observe({
          type: 'agent_started',
          process: NO_PROCESS,
          sessionId,
          model: launch.model,
          resumed,
        });
        const actor = actorFor(host, briefing, launch);
        await actor.prompt();
        await script(actor);
      })().catch(host.supervisor.fail);
    },
    type() {},
    poll() {},
    isSuspended: () => false,
    takeUsage: () => undefined,
    lastOutput: () => '',
    stop: async () => {},
  });
  return async () => ({
    payer: 'nobody',
    traits: { announcesCalls: true, blockableStops: 8 },
    hooked,
    screenSize: { cols: 80, rows: 24 },
    inheritable: (env) => env,
    withoutKeys: (env) => env,
    footprint: () => ({ hidden: [], hiddenInTemp: [], needed: [], variables: {}, withheld: [] }),
    locate: async () => ({ warnings: [], connect }),
  });
}
