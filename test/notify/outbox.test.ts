import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { resolveDestinations } from '../../src/notify/destinations.js';
import { flushOutbox, hasUndelivered, postNotice } from '../../src/notify/outbox.js';
import { listWaiting, move } from '../../src/notify/store.js';
import { tempDir } from '../support/temp.js';
import { posting, receiver } from './support.js';

const down = (response) => response.writeHead(503).end();
const up = (response) => response.end();

function skipAhead(milliseconds: number) {
  vi.setSystemTime(Date.now() + milliseconds);
  onTestFinished(() => void vi.useRealTimers());
}

test('a key is sent once, and only where the filter lets it through', async () => {
  const { url, requests } = await receiver();
  const request = posting([{ webhook: `${url}/all` }, { webhook: `${url}/pass`, on: ['pass'] }]);
  await Promise.all([postNotice(request), postNotice(request)]);
  await postNotice(request);
  expect(requests).toEqual([{ path: '/all', body: { schemaVersion: 1, id: expect.any(String), ...request.notice } }]);
  expect(hasUndelivered(request.outbox)).toBe(false);
});

test('what failed is sent later, once, however many flush at the same time', async () => {
  const [good, bad] = [await receiver(), await receiver(down)];
  const request = posting([{ webhook: good.url }, { webhook: `${bad.url}/s3cret-path` }]);
  expect((await postNotice(request)).failed).toEqual([{ label: 'webhook (notify[1])', error: 'HTTP 503' }]);
  expect(hasUndelivered(request.outbox)).toBe(true);
  bad.reply = up;
  await Promise.all([flushOutbox(request), flushOutbox(request), flushOutbox(request)]);
  expect([good.requests.length, bad.requests.length]).toEqual([1, 2]);
  expect(bad.requests[0]).toEqual(bad.requests[1]);
  for (const entry of readdirSync(request.outbox, { recursive: true, withFileTypes: true })) {
    if (entry.isFile()) expect(readFileSync(join(entry.parentPath, entry.name), 'utf8')).not.toContain('s3cret');
  }
});

test.each([
  ['seconds', (response) => response.writeHead(429, { 'retry-after': '120' }).end()],
  ['a date', (response) => response.writeHead(503, { 'retry-after': new Date(Date.now() + 12e4).toUTCString() }).end()],
  ["Telegram's reply", (response) => response.writeHead(429).end('{"parameters":{"retry_after":120}}')],
])('a wait given as %s holds back every notice until it is over', async (_name, reply) => {
  const server = await receiver(reply);
  const request = posting([{ telegram: { token: 't', chatId: '1', apiUrl: server.url } }]);
  await postNotice(request);
  server.reply = up;
  await postNotice({ ...request, key: 'next' });
  await flushOutbox(request);
  expect(server.requests).toHaveLength(1);
  skipAhead(121_000);
  expect((await flushOutbox(request)).delivered).toHaveLength(2);
});

test('a short wait is waited out', async () => {
  const server = await receiver((response) => {
    server.reply = up;
    response.writeHead(429, { 'retry-after': '0' }).end();
  });
  expect((await postNotice(posting([{ slack: server.url }]))).delivered).toHaveLength(1);
});

test('an aborted delivery stays in the outbox', async () => {
  const controller = new AbortController();
  const request = posting([{ webhook: (await receiver(() => controller.abort())).url }, { command: ['sleep', '60'] }]);
  expect((await postNotice({ ...request, signal: controller.signal })).failed).toHaveLength(2);
  expect(listWaiting(request.outbox).map(({ dueAt }) => dueAt)).toEqual([0, 0]);
});

test("a dead sender's claim runs out", async () => {
  const server = await receiver(down);
  const request = posting([{ webhook: server.url }]);
  await postNotice(request);
  move(listWaiting(request.outbox)[0], `due-${Date.now() + 60_000}`);
  server.reply = up;
  expect((await flushOutbox(request)).delivered).toHaveLength(0);
  skipAhead(61_000);
  expect((await flushOutbox(request)).delivered).toHaveLength(1);
});

test('a notice is given up after a week', async () => {
  const request = posting([{ command: ['false'] }]);
  await postNotice(request);
  skipAhead(8 * 86_400_000);
  expect((await flushOutbox(request)).failed[0].error).toContain('gave up');
  expect(hasUndelivered(request.outbox)).toBe(false);
});

test('a notice waits for a process that has the variable', async () => {
  const settings = [{ webhook: '${HOOK}' }];
  const request = posting(settings);
  expect((await postNotice(request)).failed[0].error).toBe('the variable HOOK is not set');
  const { destinations } = resolveDestinations(settings, { HOOK: (await receiver()).url });
  expect((await flushOutbox({ ...request, destinations })).delivered).toHaveLength(1);
});

test('a notice that cannot be stored is still sent', async () => {
  const request = { ...posting([{ command: ['true'] }]), outbox: `${tempDir({ file: '' })}/file/outbox` };
  expect(await postNotice(request)).toMatchObject({
    delivered: ['command (notify[0])'],
    failed: [{ label: 'outbox' }],
  });
});
