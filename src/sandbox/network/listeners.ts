import { spawn } from 'node:child_process';
import type { Socket as Datagrams } from 'node:dgram';
import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { hideTerminals } from '../../process/descriptors.js';
import { GATEWAY_ADDRESS } from './names.js';

/** A number is a port of this machine. `http` and `https` are the usual ports of the gateway's address. */
export type Door = number | 'http' | 'https' | 'proxy';

/**
 * Runs in the sandbox's network for a moment. It opens the ports, the proxy's last so that it takes none of theirs, and
 * hands each listener to its parent. A machine may lack IPv6.
 */
const OPENER = `
const open = (door, port, host) => new Promise((done, fail) => {
  const server = require('node:net').createServer().on('error', host === '::1' ? done : fail);
  server.listen(port, host, () => process.send(door, server, done));
});
(async () => {
  for (const port of process.argv.slice(1).map(Number)) for (const host of ['127.0.0.1', '::1']) await open(port, port, host);
  const names = require('node:dgram').createSocket('udp4');
  await new Promise((done) => names.bind(53, '127.0.0.1', () => process.send('names', names, done)));
  await open('http', 80, '${GATEWAY_ADDRESS}');
  await open('https', 443, '${GATEWAY_ADDRESS}');
  await open('proxy', 0, '127.0.0.1');
  process.on('disconnect', () => process.exit());
})();`;

export interface Listeners {
  proxyPort: number;
  /** The ports of this machine that commands reach. */
  ports: number[];
  close(): void;
}

interface Handlers {
  onConnection(door: Door, socket: Socket): void;
  onQuery(query: Buffer, reply: (answer: Buffer) => void): void;
}

/** Listens on the sandbox's own loopback, from this process. */
export async function listenInside(
  [nsenter = '', ...enter]: string[],
  ports: number[],
  { onConnection, onQuery }: Handlers,
): Promise<Listeners> {
  const opener = spawn(nsenter, [...enter, process.execPath, '-e', OPENER, ...ports.map(String)], {
    cwd: '/',
    env: {},
    stdio: hideTerminals(['ignore', 'ignore', 'pipe', 'ipc']),
  });
  const servers: Server[] = [];
  const sockets = new Set<Socket>();
  let names: Datagrams | undefined;
  let proxyPort: number | undefined;
  opener.on('message', (door: Door | 'names', handle) => {
    if (door === 'names') {
      names = (handle as Datagrams)
        .on('error', () => {})
        .on('message', (query, { port, address }) => {
          // Port 0 cannot be answered.
          if (port > 0) onQuery(query, (answer) => names?.send(answer, port, address));
        });
      return;
    }
    const server = handle as Server;
    servers.push(server);
    server
      .on('error', () => {})
      .on('connection', (socket) => {
        // A client may end its side and still wait for the answer.
        socket.allowHalfOpen = true;
        sockets.add(socket.on('close', () => sockets.delete(socket)));
        onConnection(door, socket);
      });
    if (door !== 'proxy') return;
    proxyPort = (server.address() as AddressInfo).port;
    opener.kill('SIGKILL');
  });

  function close(): void {
    names?.close();
    names = undefined;
    for (const server of servers) server.close();
    for (const socket of sockets) socket.destroy();
  }

  const [errors] = await Promise.all([opener.stderr && text(opener.stderr), once(opener, 'exit')]);
  if (proxyPort !== undefined) return { proxyPort, ports, close };
  close();
  throw new Error(`its proxy did not start: ${errors || 'it was killed'}`);
}
