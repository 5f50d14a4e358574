// For a Claude Code that may reach for its vendor: a network of loopback alone, and a stand-in for the sign-in server.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { json } from 'node:stream/consumers';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { cliPath } from '../support/cli.js';
import { tempDir } from '../support/temp.js';
import { serve } from './support.js';

const SIGN_IN_HOST = 'platform.claude.com';

/** Runs a scenario's task in a network of its own. Only the scripted model and `others` can be reached from there. */
export async function runOffline(s, { env = {}, flags = [], others = [] }) {
  const sockets = tempDir();
  const ports = [Number(new URL(s.model.url).port), ...others];
  for (const port of ports) {
    const bridge = createServer((socket) => pipeline(socket, connect(port, '127.0.0.1'), socket, () => {}));
    await once(bridge.listen(join(sockets, String(port))), 'listening');
    onTestFinished(() => void bridge.close());
  }
  const script = [
    '(PATH=$PATH:/usr/sbin:/sbin; ip link set lo up) || exit',
    ...ports.flatMap((port) => [
      `socat TCP-LISTEN:${port},bind=127.0.0.1,fork UNIX-CONNECT:${sockets}/${port} >/dev/null 2>&1 &`,
      `until grep -q ':${port.toString(16).toUpperCase().padStart(4, '0')} ' /proc/net/tcp; do sleep 0.01; done`,
    ]),
    'exec "$@"',
  ].join('\n');
  const command = [process.execPath, cliPath, ...s.runArgs(['--json', ...flags])];
  const options = { cwd: s.project, env: { ...s.env, ...env }, extendEnv: false, reject: false };
  const { stdout, stderr } = await execa('unshare', ['--map-root-user', '-n', 'sh', '-c', script, 'sh', ...command], {
    ...options,
    stdin: 'ignore',
  });
  expect(stdout, stderr).not.toBe('');
  return { ...JSON.parse(stdout), stderr };
}

/** A proxy that answers for the sign-in server itself, and forwards nothing. It gives a new token for each refresh. */
export async function signInServer() {
  const folder = tempDir();
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const subject = ['-subj', '/CN=stand-in', '-addext', `subjectAltName=DNS:${SIGN_IN_HOST}`];
  const keyType = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes'];
  execFileSync('openssl', ['req', '-x509', ...keyType, ...subject, '-keyout', key, '-out', cert], { stdio: 'pipe' });

  const spent: string[] = [];
  const vendor = createHttpsServer({ key: readFileSync(key), cert: readFileSync(cert) }, async (request, response) => {
    if (request.url !== '/v1/oauth/token') return void response.writeHead(404).end();
    spent.push((await json(request)).refresh_token);
    const tokens = { access_token: `access-${spent.length}`, refresh_token: `refresh-${spent.length}` };
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ ...tokens, expires_in: 28_800, scope: 'user:inference user:profile' }));
  });
  const { server, port, url } = await serve((_request, response) => response.writeHead(404).end());
  server.on('connect', (request, socket) => {
    socket.on('error', () => {});
    if (request.url !== `${SIGN_IN_HOST}:443`) return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    vendor.emit('connection', socket);
  });
  return { port, spent, env: { HTTPS_PROXY: url, NO_PROXY: '127.0.0.1', NODE_EXTRA_CA_CERTS: cert } };
}
