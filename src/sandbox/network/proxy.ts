import { once } from 'node:events';
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request,
  type Server,
  type ServerResponse,
} from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../core/errors.js';
import type { RefusedHost } from '../../core/result.js';
import { describeRefusal } from '../../core/sandbox.js';
import { oneLine } from '../../core/text.js';
import { type Target, targetOf } from './addresses.js';
import { GATEWAY_ADDRESS } from './names.js';
import { findRoute, type Routing } from './routes.js';
import { readGreeting, serverNameIn } from './server-name.js';
import { signInHeaders } from './upstream.js';

/** These speak of one connection, and are not passed on to the next. */
const OWN_HEADERS = /^(?:connection|keep-alive|proxy-\w+)$/;

/** The sandbox's way out. It listens nowhere: it is handed connections with `emit('connection', socket)`. */
export function createProxy(routing: Routing, onRefused: (refused: RefusedHost) => void): Server {
  function refuse(refused: RefusedHost): string {
    onRefused(refused);
    return `${describeRefusal(refused)}\n`;
  }

  async function forward(incoming: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const address = addressOf(incoming);
    const target = address.startsWith('http://') ? targetOf(address) : undefined;
    if (!target) return response.writeHead(400).end('This is a proxy. Ask it for a whole http:// address.\n');
    const route = await findRoute(target, 'http', routing);
    if ('refused' in route) return response.writeHead(403).end(refuse(route.refused));
    const { socket, upstream } = route;
    if (incoming.socket.destroyed) return socket.destroy();
    response.on('close', () => socket.destroy());
    const url = new URL(address);
    const outgoing = request({
      createConnection: () => socket,
      method: incoming.method,
      path: (upstream ? url.origin : '') + url.pathname + url.search,
      // A server that hosts many names would obey another Host header.
      headers: { ...passedOn(incoming.headers), host: url.host, ...(upstream && signInHeaders(upstream)) },
    });
    const [answer] = (await once(
      incoming.pipe(outgoing).on('error', () => {}),
      'response',
    )) as [IncomingMessage];
    return pipeline(answer, response.writeHead(answer.statusCode ?? 502, passedOn(answer.headers)));
  }

  async function tunnel(incoming: IncomingMessage, client: Duplex, head: Buffer): Promise<unknown> {
    const target = /^[^/@]+:\d+$/.test(incoming.url ?? '') ? targetOf(`https://${incoming.url}`) : undefined;
    if (!target) return client.end('HTTP/1.1 400 Bad Request\r\n\r\n');
    const route = await findRoute(target, 'https', routing);
    if ('refused' in route) return client.end(`HTTP/1.1 403 Refused by the sandbox\r\n\r\n${refuse(route.refused)}`);
    const { socket, upstream } = route;
    if (upstream) await openTunnel(socket, target, upstream);
    client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    socket.write(head);
    return joinSockets(client, socket);
  }

  const failure = (error: unknown): string => `The sandbox's proxy could not connect: ${oneLine(messageOf(error))}\n`;
  return createServer({ requestTimeout: 0 }, (incoming, response) => {
    forward(incoming, response).catch((error) =>
      response.headersSent ? response.destroy() : response.writeHead(502).end(failure(error)),
    );
  }).on('connect', (incoming: IncomingMessage, client: Duplex, head: Buffer) => {
    client.on('error', () => {});
    tunnel(incoming, client, head).catch((error) => client.end(`HTTP/1.1 502 Bad Gateway\r\n\r\n${failure(error)}`));
  });
}

/** For a client that took the gateway's address for the host's. It rejects if the host cannot be reached. */
export async function passOnTls(
  client: Duplex,
  routing: Routing,
  onRefused: (refused: RefusedHost) => void,
): Promise<unknown> {
  const greeting = await readGreeting(client.on('error', () => {}));
  const name = greeting && serverNameIn(greeting);
  const target = name && /^[\w.-]+$/.test(name) ? targetOf(`https://${name}`) : undefined;
  if (!greeting || !target) return client.destroy();
  const route = await findRoute(target, 'https', routing);
  if ('refused' in route) {
    onRefused(route.refused);
    return client.destroy();
  }
  const { socket, upstream } = route;
  if (upstream) await openTunnel(socket, target, upstream);
  socket.write(greeting);
  return joinSockets(client, socket);
}

/** A client that knows of no proxy gives only a path, and the host in a header. */
function addressOf({ url = '', headers, socket }: IncomingMessage): string {
  return url.startsWith('/') && socket.localAddress === GATEWAY_ADDRESS ? `http://${headers.host}${url}` : url;
}

/** Asks the user's proxy for a tunnel, and takes its answer off the connection. */
async function openTunnel(socket: Socket, { host, port }: Target, upstream: URL): Promise<void> {
  const path = `${host}:${port}`;
  const headers = { host: path, ...signInHeaders(upstream) };
  const asking = request({ createConnection: () => socket, method: 'CONNECT', path, headers }).end();
  const [{ statusCode }, , rest] = (await once(asking, 'connect')) as [IncomingMessage, Socket, Buffer];
  if (statusCode === 200) return socket.unshift(rest);
  socket.destroy();
  throw new Error(`your proxy answered ${statusCode}`);
}

/** Passes data both ways. When one of the two is gone, so is the other. */
export function joinSockets(inner: Duplex, outer: Duplex): void {
  if (inner.destroyed) outer.destroy();
  inner
    .on('error', () => {})
    .on('close', () => (outer.writableEnded ? outer.end(() => outer.destroy()) : outer.destroy()));
  outer.on('error', () => inner.destroy());
  inner.pipe(outer).pipe(inner);
}

function passedOn(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !OWN_HEADERS.test(name)));
}
