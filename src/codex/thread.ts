// What is said to a new app server, until it has a thread that is ready for a turn.

import type { Briefing } from '../agent/contract.js';
import { readManifest } from '../config/package.js';
import type { Observation } from '../core/events.js';
import { asFields, asList, asText, type Fields } from '../core/fields.js';
import { HOOKS } from './overrides.js';
import { HOOK_COMMAND } from './processes.js';
import type { Relay } from './relay.js';
import { type Rpc, RpcError, tryAsking } from './rpc.js';

/** The name under which Codex knows our executor. */
export const ENVIRONMENT = 'chaperone';

export const HOOKS_OFF: Extract<Observation, { type: 'fault' }> = {
  type: 'fault',
  reason: 'hooks_unavailable',
  summary:
    "Codex does not run Chaperone's hooks, so no call was allowed. Its managed requirements may forbid them: look at /etc/codex/requirements.toml, or ask whoever manages it.",
  trigger: null,
};

const BAD_SETTINGS = {
  type: 'fault',
  reason: 'internal_error',
  summary: "Codex cannot use its settings. Mend your config.toml, or the project's .codex/config.toml.",
  isSetupFailure: true,
} as const;

export interface Thread {
  id: string;
  /** The path of the shell in which the executor runs a command. */
  shell: string | undefined;
  /** Each turn names the executor anew, since a resumed thread does not remember it. */
  environments: Fields[];
}

interface Opening {
  briefing: Briefing;
  model: string | null;
  workspace: string;
  relay: Pick<Relay, 'url' | 'token'>;
  key: string | undefined;
  isProjectTrusted: boolean;
}

/** Gives the thread, or what keeps Codex from working. It rejects with an `RpcError` where Codex refuses a step. */
export async function openThread(rpc: Rpc, opening: Opening): Promise<Thread | Observation> {
  const { briefing, model, workspace, relay, key } = opening;
  const clientInfo = { name: 'chaperone', version: readManifest().version };
  await rpc.ask('initialize', { clientInfo, capabilities: { experimentalApi: true } });
  rpc.notify('initialized');
  // After settings that it cannot use, Codex goes on with its defaults. Those may name another provider.
  const settings = await tryAsking(rpc, 'config/read', { cwd: workspace, includeLayers: true });
  if (settings instanceof RpcError) return { ...BAD_SETTINGS, trigger: settings.message };
  // A sign-in makes Codex load its settings anew, and what is asked meanwhile fails.
  const refusal = await signIn(rpc, key);
  if (refusal) return { type: 'provider_fault', fault: 'authentication', message: refusal, resetAt: null };
  const [listed] = await Promise.all([
    rpc.ask('hooks/list', { cwds: [workspace] }),
    rpc.ask('environment/add', { environmentId: ENVIRONMENT, execServerUrl: relay.url, authBearerToken: relay.token }),
  ]);
  const { hooks, errors, warnings } = asFields(asList(listed.data)[0]);
  const ours = asList(hooks)
    .map(asFields)
    .filter(({ source, command }) => source === 'sessionFlags' && command === HOOK_COMMAND);
  if (ours.length !== Object.keys(HOOKS).length) {
    const causes = [...asList(errors).map((error) => asFields(error).message), ...asList(warnings)];
    return { ...HOOKS_OFF, trigger: causes.join('\n') || null };
  }

  const trusted = ours.map(({ key, currentHash }) => [key, { enabled: true, trusted_hash: currentHash }]);
  const environments = [{ environmentId: ENVIRONMENT, cwd: workspace }];
  const terms = {
    model,
    cwd: workspace,
    // Approvals show a call that our hook has not seen. The executor is confined by our sandbox, not by Codex's.
    approvalPolicy: 'untrusted',
    approvalsReviewer: 'user',
    sandbox: 'danger-full-access',
    config: { 'hooks.state': Object.fromEntries(trusted), mcp_servers: adjustServers(settings, opening) },
  };
  const [{ thread }, { shell }] = await Promise.all([
    briefing.resume
      ? rpc.ask('thread/resume', { ...terms, threadId: briefing.sessionId, excludeTurns: true })
      : rpc.ask('thread/start', { ...terms, environments }),
    rpc.ask('environment/info', { environmentId: ENVIRONMENT }),
  ]);
  return { id: String(asFields(thread).id), shell: asText(asFields(shell).path), environments };
}

/** Gives the reason why Codex is not signed in, if it is not. */
async function signIn(rpc: Rpc, key: string | undefined): Promise<string | undefined> {
  const login = key && (await tryAsking(rpc, 'account/login/start', { type: 'apiKey', apiKey: key }));
  if (login instanceof RpcError) return login.message;
  const known = await tryAsking(rpc, 'account/read', {});
  // A ChatGPT account is read over the network. If that is down, the turn fails too, and is tried again.
  if (known instanceof RpcError) return undefined;
  return !known.account && known.requiresOpenaiAuth === true ? 'Codex is not signed in.' : undefined;
}

/**
 * An MCP server that is a program is started by the executor, and so in the sandbox. One that the project's files name
 * is left out unless the user trusts the project, since it would run before any call is judged.
 */
function adjustServers({ config, layers }: Fields, { isProjectTrusted, workspace }: Opening): Fields {
  const serversIn = (settings: unknown): Fields => asFields(asFields(settings).mcp_servers);
  const ofProject = asList(layers)
    .map(asFields)
    .filter(({ name }) => asFields(name).type === 'project')
    .flatMap((layer) => Object.keys(serversIn(layer.config)));
  const adjusted = Object.entries(serversIn(config)).flatMap(([name, server]): [string, Fields][] => {
    const { command, cwd } = asFields(server);
    if (ofProject.includes(name) && !isProjectTrusted) return [[name, { enabled: false }]];
    return command === undefined ? [] : [[name, { environment_id: ENVIRONMENT, cwd: cwd ?? workspace }]];
  });
  return Object.fromEntries(adjusted);
}
