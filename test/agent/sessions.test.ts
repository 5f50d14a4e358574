import { expect, test } from 'vitest';
import { manageSessions } from '../../src/agent/sessions.js';

test('what a start opened before it failed is closed, so that the supervisor can exit', async () => {
  const heard = [];
  const host = {
    supervisor: { fail: ({ message }) => heard.push(message) },
    signal: new AbortController().signal,
    display: { console: { size: () => ({ cols: 80, rows: 24 }) } },
    folders: { own: '/own' },
    brief: async () => ({}),
  };
  const { conversation } = manageSessions(host, {
    async start({ onClose }) {
      onClose(() => heard.push('closed'));
      throw new Error('the disk is full');
    },
  });
  conversation.launch({});
  await expect.poll(() => heard).toEqual(['the disk is full']);
  await conversation.stop();
  expect(heard).toEqual(['the disk is full', 'closed']);
});
