import { connect, isIP } from 'node:net';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import type { RefusedHost } from '../../core/result.js';
import { matchesHost } from '../../policy/rules/match.js';
import { winnerOf } from '../../policy/rules/precedence.js';
import { matchesWildcard } from '../../policy/rules/wildcard.js';
import { bestEffortAsync } from '../../system/best-effort.js';
import type { Holder } from '../holder.js';
import type { SandboxTerms } from '../terms.js';
import { trustedPath } from '../tools.js';
import { bare, isLoopback, type Target, targetOf } from './addresses.js';
import { type Listeners, listenInside } from './listeners.js';
import { answerQuery } from './names.js';
import { createProxy, joinSockets, passOnTls } from './proxy.js';
import { askForRegistries } from './registry-programs.js';
import { unlisted } from './routes.js';

/** Where the gateway's address has listeners. */
const USUAL_PORTS = [443, 80];

interface Gateway {
  /** Those that files name, each as `host:port`. */
  registries: string[];
  /** The project's manifests and lock files. */
  files: string[];
  onRefused(refused: RefusedHost): void;
  signal: AbortSignal;
}

/** Opens the sandbox's only ways out: the gateway's address, the proxy, and the listed ports of this machine. */
export function openGateway(holder: Holder, terms: SandboxTerms, gateway: Gateway): Promise<Listeners> {
  const { onRefused } = gateway;
  const routing = { isListed: listHosts(terms, gateway), env: terms.env };
  const proxy = createProxy(routing, onRefused);
  const local = targetsOf(gateway.registries).filter(({ host }) => isLoopback(host));
  const ports = new Set([...(terms.settings.allowPort ?? []), ...local.map(({ port }) => port)]);

  async function hasAddress(name: string): Promise<boolean> {
    // Programs look up this machine's own name and address in passing, which is no attempt to connect.
    const isOwn = isLoopback(name) || name === hostname().toLowerCase() || name.endsWith('.arpa');
    if (isOwn || targetOf(`http://${name}`)?.host !== name) return false;
    for (const port of USUAL_PORTS) if (await routing.isListed({ host: name, port })) return true;
    onRefused(unlisted(name));
    return false;
  }

  return listenInside(holder.enterNetwork, [...ports], {
    onConnection(door, socket): void {
      // TLS has no way to tell the client why its host could not be reached.
      if (door === 'https') passOnTls(socket, routing, onRefused).catch(() => socket.destroy());
      else if (door === 'http' || door === 'proxy') proxy.emit('connection', socket);
      else joinSockets(socket, connect({ host: 'localhost', port: door, autoSelectFamily: true, allowHalfOpen: true }));
    },
    // A client asks again when no answer comes, and then reports that itself.
    onQuery: (query, reply) =>
      void bestEffortAsync(answerQuery(query, hasAddress).then((answer) => answer && reply(answer))),
  });
}

/**
 * The gateway's address serves only names, at the usual ports. Commands are told of the proxy if more is open than
 * that: a host at any port, or a registry at another port or a bare address. So they are if the user has a proxy.
 */
export function needsProxy({ settings, policy, env }: SandboxTerms, registries: string[]): boolean {
  const isUnusual = ({ host, port }: Target): boolean => isIP(bare(host)) !== 0 || !USUAL_PORTS.includes(port);
  return (
    Boolean(settings.allowHost?.length) ||
    policy.rules.some(({ type, action, text }) => type === 'fetch' && action === 'allow' && !isLoopback(text)) ||
    targetsOf(registries).some((target) => !isLoopback(target.host) && isUnusual(target)) ||
    Object.entries(env).some(([name, value]) => value && /^(?:https?|all)_proxy$/i.test(name))
  );
}

function targetsOf(registries: string[]): Target[] {
  return registries.flatMap((registry) => targetOf(`http://${registry}`) ?? []);
}

/** `--allow-host` decides first, then the policy's `fetch` rules, then whether it is one of the project's registries. */
export function listHosts(
  { settings, policy, env, workspace }: Pick<SandboxTerms, 'settings' | 'policy' | 'env' | 'workspace'>,
  { registries, files, signal }: Omit<Gateway, 'onRefused'>,
): (target: Target) => Promise<boolean> {
  let defaults: Promise<string[]> | undefined;
  return async ({ host, port }) => {
    if (settings.allowHost?.some((pattern) => matchesWildcard(pattern, host))) return true;
    const rule = winnerOf(policy.rules.filter((each) => each.type === 'fetch' && matchesHost(each, host)));
    if (rule) return rule.action === 'allow';
    const isAmong = (list: string[]): boolean => list.some((pattern) => matchesWildcard(pattern, `${host}:${port}`));
    if (isAmong(registries)) return true;
    // Asking takes a moment, and most runs never need the answer.
    defaults ??= askForRegistries(
      new Set(files.map((path) => basename(path))),
      trustedPath(env, workspace),
      env,
      signal,
    );
    return isAmong(await defaults);
  };
}
