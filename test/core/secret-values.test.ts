import { expect, test } from 'vitest';
import { findSecrets } from '../../src/core/secret-values.js';

const RANDOM = 'q8Zr2LmX0vB7nT4cW9yK';
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

function certainties(line: string): boolean[] {
  const [name = '', value = ''] = line.split('=');
  return findSecrets(name, value, 'generated').map(({ isCertain }) => isCertain);
}

test.each([
  'AUTH_URL=localhost:8080',
  'TOKEN_ENCODING=cl100k_base',
  'KAFKA_AUTH_MECHANISM=SCRAM-SHA-256',
  'PASSWORD_HASH_ALGO=argon2id',
  'TOKEN_ENDPOINT=oauth2/token',
  'S3_KEY=reports/2024.csv',
  'GOOGLE_APPLICATION_CREDENTIALS=keys/gcp-sa-1.json',
  'CACHE_KEY=products',
  'SORT_KEY=created_at',
  'API_KEY_VERSION=2024-01-15',
  'SECRET_VERSION=latest',
  'AUTH_SERVICE_COMMIT=3f2a9c1d4b5e6f708192a3b4c5d6e7f801234567',
])('%s is a setting', (line) => {
  expect(certainties(line)).toEqual([]);
});

test.each([
  `STRIPE_PRICE_PRO=price_${RANDOM}`,
  `VITE_FIREBASE_API_KEY=AIza${RANDOM}${RANDOM}`,
  `REACT_APP_MAPS_KEY=${RANDOM}`,
  'AUTH_COOKIE=session_v2',
  'KEY_VAULT=kv-dev-01',
])('%s is masked, and stops no work', (line) => {
  expect(certainties(line)).toEqual([false]);
});

test.each([
  'DB_PASSWORD=products',
  'DB_PASSWORD=reports/2024.csv',
  'DB_PASSWORD_ADMIN=blue-heron-7',
  'JWT_KEY=sunshine',
  'MAILGUN_KEY=Zk39dkLs92',
  'BASIC_AUTH=someone:Zk39dk',
  `DEPLOY_WEBHOOK_URL=https://example.invalid/${RANDOM}`,
  `VITE_CLIENT_SECRET=${RANDOM}`,
  `VITE_GITHUB_TOKEN=${TOKEN}`,
  'KEYSTORE_PASSWORD_RELEASE=sunrise',
  `SIGN_KEY_RELEASE=${RANDOM}`,
  `API_TOKEN_SHA=${RANDOM}`,
  `GITHUB_RELEASE=${TOKEN}`,
])('%s stops work', (line) => {
  expect(certainties(line)).toEqual([true]);
});
