import { expect, test } from 'vitest';
import { hideInText } from '../../src/secrets/occurrences.js';

test.each([
  'password = sunrise',
  'PGPASSWORD=sunrise psql',
  '<password>sunrise</password>',
  'Server=x;Password=sunrise;',
  'password: sunrise # smtp',
  '{ smtpPass: sunrise, port: 25 }',
  'mysql --password sunrise -h db',
  'ENV SMTP_PASSWORD sunrise',
  'smtp://me:sunrise@host',
  "login('me', 'sunrise')",
])('a password of one word is found in %s', (text) => {
  expect(hideInText(text, ['sunrise'])).toBe(text.replace('sunrise', '[masked]'));
});

test.each([
  'When: sunrise, or later.',
  '<h1>sunrise</h1>',
  'const start = sunrise;',
  'passenger = sunrise;',
  'password = sunrise.read()',
  'password = sunrises',
  'password = Sunrise',
])('it is not found in %s', (text) => {
  expect(hideInText(text, ['sunrise'])).toBe(text);
});
