import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { resolveDestinations } from '../../src/notify/destinations.js';
import { tempDir } from '../support/temp.js';

/** A loopback server that records what it is sent. Set `reply` to change its answer. */
export async function receiver(reply = (response: ServerResponse): unknown => response.end('ok')) {
  const state = { url: '', requests: [], reply };
  const server = createServer(async (request, response) => {
    state.requests.push({ path: request.url, body: JSON.parse(await text(request)) });
    state.reply(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  state.url = `http://127.0.0.1:${server.address().port}`;
  return state;
}

export function posting(settings, changes = {}, env = { PATH: '/usr/bin:/bin' }) {
  const project = tempDir();
  const at = new Date().toISOString();
  const notice = {
    kind: 'fail',
    title: 'FAIL',
    detail: 'why',
    nextStep: 'chaperone resume r1',
    runId: 'r1',
    project,
    at,
  };
  const { destinations } = resolveDestinations(settings, env);
  return { outbox: `${project}/outbox`, key: 'verdict', notice: { ...notice, ...changes }, destinations, env };
}
