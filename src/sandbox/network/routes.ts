import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectSecurely } from 'node:tls';
import type { Environment } from '../../core/layout.js';
import type { RefusedHost } from '../../core/result.js';
import { shellQuote } from '../../core/text.js';
import { bare, isLinkLocal, isLoopback, type Target, targetOf } from './addresses.js';
import { upstreamFor } from './upstream.js';

/** The machine's network, which tests replace. */
interface Network {
  resolve(host: string): Promise<string[]>;
  /** To the first of the addresses that answers. */
  connect(addresses: string[], port: number): Promise<Socket>;
}

export interface Routing {
  isListed(target: Target): Promise<boolean>;
  /** Names the user's own proxy. */
  env: Environment;
  network?: Network;
}

/** An open connection, to the target or to the user's own proxy. */
export type Route = { socket: Socket; upstream?: URL } | { refused: RefusedHost };

const MACHINE: Network = {
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  connect(addresses, port) {
    const all = addresses.map((address) => ({ address, family: isIP(address) }));
    // Node tries the addresses side by side only if it has looked a name up.
    const options = { host: 'resolved.invalid', port, autoSelectFamily: true, allowHalfOpen: true };
    return opened(connect({ ...options, lookup: (_host, _options, done) => process.nextTick(done, null, all) }));
  },
};

/** A name that is not listed is never looked up, since a lookup can carry data out too. */
export async function findRoute(target: Target, scheme: 'http' | 'https', routing: Routing): Promise<Route> {
  const { host, port } = target;
  const { isListed, env, network = MACHINE } = routing;
  if (isLoopback(host)) return { refused: { host, flag: `--allow-port ${port}` } };
  if (isLinkLocal(host)) return { refused: { host, flag: null } };
  if (!(await isListed(target))) return { refused: unlisted(host) };

  const upstream = upstreamFor(target, scheme, env);
  if (upstream) return { socket: await connectToProxy(upstream), upstream };
  const addresses = isIP(bare(host)) ? [bare(host)] : await network.resolve(host);
  if (addresses.some((address) => isLoopback(address) || isLinkLocal(address)))
    return { refused: { host, flag: null } };
  // To the addresses that were looked at: a second lookup could give others.
  return { socket: await network.connect(addresses, port) };
}

export function unlisted(host: string): RefusedHost {
  return { host, flag: `--allow-host ${shellQuote(host)}` };
}

function connectToProxy(url: URL): Promise<Socket> {
  const options = { host: bare(url.hostname), port: targetOf(url.href)?.port ?? 80 };
  const servername = isIP(options.host) ? undefined : options.host;
  return opened(url.protocol === 'https:' ? connectSecurely({ ...options, servername }) : connect(options));
}

async function opened(socket: Socket): Promise<Socket> {
  await once(socket, 'connect');
  return socket.on('error', () => {});
}
