import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resolveDestinations } from '../../src/notify/destinations.js';
import { postNotice } from '../../src/notify/outbox.js';
import { posting, receiver } from './support.js';

const noisy = { title: '<!channel> *a* @all', detail: '<@U1> & 😀'.repeat(2000) };

test('names the secrets and their variables, and warns of what cannot be used', () => {
  const resolved = resolveDestinations(
    [{ slack: '${HOOK}' }, { command: ['${HOME}/tell'] }, { webhook: '${UNSET}' }, { webhook: '${BAD}' }],
    { HOOK: 'https://slack.example/s3cret\n', HOME: '/home/someone', BAD: 'x' },
  );
  expect(resolved).toMatchObject({ secrets: ['https://slack.example/s3cret'], variables: ['HOOK', 'UNSET', 'BAD'] });
  expect(resolved.warnings).toEqual([expect.stringContaining('UNSET is not set'), expect.stringContaining('http(s)')]);
  expect(JSON.stringify(resolved.destinations)).not.toContain('s3cret');
});

test('Slack gets escaped plain text within its limit, with the next step', async () => {
  const { url, requests } = await receiver();
  await postNotice(posting([{ slack: url }], noisy));
  const { body } = requests[0];
  expect(body).toMatchObject({ text: '&lt;!channel&gt; *a* @all', mrkdwn: false });
  expect(JSON.stringify(body)).not.toMatch(/[<>]|&(?!amp;|lt;|gt;)/);
  for (const { text } of body.blocks) expect(text.type === 'plain_text' && text.text.length <= 3000).toBe(true);
  expect(body.blocks.at(-1).text.text).toMatch(/Next: chaperone resume r1$/);
});

test('Telegram gets unparsed text within its limit, and its errors lose the token', async () => {
  const token = '12345:s3cret-token';
  const { url, requests } = await receiver((response) => response.writeHead(401).end(`{"description":"bad ${token}"}`));
  const { failed } = await postNotice(posting([{ telegram: { token, chatId: '-7', apiUrl: `${url}/` } }], noisy));
  const { path, body } = requests[0];
  expect(path).toBe(`/bot${token}/sendMessage`);
  expect(body).toMatchObject({ chat_id: '-7', entities: [{ type: 'pre', offset: 0, length: body.text.length }] });
  expect(body).not.toHaveProperty('parse_mode');
  expect(body.text.length).toBeLessThanOrEqual(4096);
  expect(body.text).toMatch(/Next: chaperone resume r1$/);
  expect(failed[0].error).toBe('HTTP 401 (bad ***)');
});

test('a redirect is not followed', async () => {
  const { url, requests } = await receiver((response) => response.writeHead(307, { location: '/other' }).end());
  expect((await postNotice(posting([{ webhook: url }]))).failed[0].error).toBe('HTTP 307');
  expect(requests).toHaveLength(1);
});

test('a command runs in the project and gets the notice as data', async () => {
  const script = 'cat > notice.json; printf %s "$CHAPERONE_NOTICE_TITLE" > title';
  const request = posting([{ command: ['sh', '-c', script] }], { title: '$(echo no)' });
  await postNotice(request);
  expect(JSON.parse(readFileSync(`${request.notice.project}/notice.json`, 'utf8'))).toMatchObject(request.notice);
  expect(readFileSync(`${request.notice.project}/title`, 'utf8')).toBe('$(echo no)');
});

test.each([
  [['false'], 'exit code 1'],
  [['./missing'], 'ENOENT'],
])('the command %j fails with %s', async (command, error) => {
  expect((await postNotice(posting([{ command }], { detail: 'x'.repeat(200_000) }))).failed[0].error).toBe(error);
});
