import { expect, test } from 'vitest';
import { createMask, maskValue } from '../../src/core/mask.js';
import { clip } from '../../src/core/text.js';

const body = (length: number) => 'aB3'.repeat(length).slice(0, length);
const mask = createMask({});

test.each([
  `sk-ant-api03-${body(80)}`,
  `sk-proj-${body(60)}`,
  `ghp_${body(36)}`,
  `github_pat_${body(60)}`,
  `glpat-${body(20)}`,
  `xoxb-123-${body(24)}`,
  `hooks.slack.com/services/T0/B0/${body(24)}`,
  `123456789:AA${body(33)}`,
  `AKIA${'A1'.repeat(8)}`,
  `npm_${body(36)}`,
  `AIza${body(35)}`,
  `eyJ${body(20)}.eyJ${body(20)}.${body(20)}`,
  `-----BEGIN RSA PRIVATE KEY-----\r\n${body(64)}\r\nab==\r\n-----END RSA PRIVATE KEY-----`,
])('masks the shape of %j', (token) => {
  expect(mask(`a ${token} b`)).toBe('a [masked] b');
  expect(mask(`\x1b[1m${token}\x1b[0m`)).toBe('\x1b[1m[masked]\x1b[0m');
});

test('keeps what labels a secret', () => {
  expect(mask('postgres://app:hunter2@db/x')).toBe('postgres://app:[masked]@db/x');
  expect(mask(`Authorization: Bearer ${body(20)}`)).toBe('Authorization: Bearer [masked]');
});

test('masks secret variables and named secrets, and leaves settings alone', () => {
  const env = { DB_PASSWORD: 'p"ss.w(rd', SSH_KEY: '/home/a/id', USE_AUTH: 'true', GIT_AUTHOR_NAME: 'the author' };
  const plain = '/home/a/id true the author http://localhost:80/a@b risk-admin-dashboard-component';
  expect(createMask(env, ['named', ''])(`p"ss.w(rd p\\"ss.w(rd named ${plain}`)).toBe(
    `[masked] [masked] [masked] ${plain}`,
  );
});

test('masks what clipping has left of a secret', () => {
  const [phrase, token] = ['correct horse battery staple', body(160)];
  const maskKnown = createMask({}, [phrase, token]);
  expect(maskKnown(`${clip(`Use ${phrase}`, 20)} or ${clip(`with ${token}`, 100)}`)).toBe(
    'Use [masked]… or with [masked]…',
  );
  expect(maskKnown('correct… correct horses… correct horse')).toBe('correct… correct horses… correct horse');
});

test.each(['eyJ-', '://a:', '1', '[1;', '-----BEGIN PRIVATE KEY----- '])('gets through a flood of %j', (unit) => {
  expect(mask(`${unit.repeat(100_000)} end`).endsWith(' end')).toBe(true);
});

test('masks every string in data without changing the original', () => {
  const data = { list: ['hidden', 1, null], deep: { hidden: true } };
  expect(maskValue(data, createMask({}, ['hidden']))).toEqual({
    list: ['[masked]', 1, null],
    deep: { '[masked]': true },
  });
  expect(data.list[0]).toBe('hidden');
});
