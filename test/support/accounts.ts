// Made-up accounts, and what the provider answers to them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, HOUR } from '../../src/core/duration.js';
import { apiError } from './scenario.js';
import { writeFiles } from './temp.js';

export const NO_KEY = { ANTHROPIC_API_KEY: undefined };
export const PRO = { subscriptionType: 'pro', billingType: 'stripe_subscription' };
export const ENTERPRISE = { subscriptionType: 'enterprise', billingType: 'usage_based' };

export function credentials(subscriptionType: string, expiresAt: number): string {
  const tokens = { accessToken: 'made-up-access', refreshToken: 'made-up-refresh' };
  const scopes = ['user:inference', 'user:profile'];
  return JSON.stringify({ claudeAiOauth: { ...tokens, expiresAt, scopes, subscriptionType } });
}

export function signIn(home: string, { subscriptionType, billingType }: typeof PRO): void {
  const state = JSON.parse(readFileSync(join(home, '.claude.json'), 'utf8'));
  const oauthAccount = { accountUuid: 'a', organizationUuid: 'o', emailAddress: 'a@example.invalid', billingType };
  writeFiles(home, {
    '.claude/.credentials.json': credentials(subscriptionType, Date.now() + DAY),
    '.claude.json': JSON.stringify({ ...state, oauthAccount }),
  });
}

const limitHeaders = (resetAt: number) => ({
  'anthropic-ratelimit-unified-status': 'rejected',
  'anthropic-ratelimit-unified-reset': String(Math.ceil(resetAt / 1000)),
  'anthropic-ratelimit-unified-representative-claim': 'five_hour',
});

export const usageLimit = (resetAt: number) => apiError(429, 'rate_limit_error', 'limit', limitHeaders(resetAt));

/** The headers of an answer that credits paid for, because the plan's limit is reached. */
export const onCredits = () => ({
  ...limitHeaders(Date.now() + HOUR),
  'anthropic-ratelimit-unified-overage-status': 'allowed',
  'anthropic-ratelimit-unified-overage-in-use': 'true',
});

/** The scripted model as Vertex, with an older model pinned. */
export const onVertex = (modelUrl: string) => ({
  CLAUDE_CODE_USE_VERTEX: '1',
  CLAUDE_CODE_SKIP_VERTEX_AUTH: '1',
  ANTHROPIC_VERTEX_BASE_URL: `${modelUrl}/v1`,
  ANTHROPIC_VERTEX_PROJECT_ID: 'made-up',
  CLOUD_ML_REGION: 'us-east5',
  ANTHROPIC_DEFAULT_SONNET_MODEL: 'claude-sonnet-4-5@20250929',
});
