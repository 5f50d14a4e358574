import type { Reply } from '../replies.js';

interface Refusal {
  status: number;
  headers?: Record<string, string>;
  error: object;
}

/** Scripts give the errors of the Messages API. This is what the Responses API says for the same cause. */
export function translateError({ status, type, message, headers }: NonNullable<Reply['error']>): Refusal {
  const resetsAt = headers?.['anthropic-ratelimit-unified-reset'];
  if (resetsAt) {
    return {
      status: 429,
      headers: { 'x-codex-primary-used-percent': '100', 'x-codex-primary-reset-at': resetsAt },
      error: { type: 'usage_limit_reached', message, resets_at: Number(resetsAt) },
    };
  }
  if (type === 'billing_error' || /credit balance|API usage limits/.test(message)) {
    const spent = 'You exceeded your current quota, please check your plan and billing details.';
    return { status: 429, error: { type: 'insufficient_quota', code: 'insufficient_quota', message: spent } };
  }
  if (type === 'overloaded_error') {
    return { status: 503, error: { type: 'server_error', code: 'server_is_overloaded', message } };
  }
  return { status, headers, error: { type, message } };
}
