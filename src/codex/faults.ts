import { SECOND } from '../core/duration.js';
import type { Observation, ProviderFault } from '../core/events.js';
import { asAmount, asFields, asText, type Fields } from '../core/fields.js';
import { clip } from '../core/text.js';

/** By the `codexErrorInfo` of a turn that failed. */
const KINDS = new Map<string, ProviderFault>([
  ['usageLimitExceeded', 'billing'],
  ['apiKeySpendLimitExceeded', 'billing'],
  ['projectSpendLimitExceeded', 'billing'],
  ['organizationSpendLimitExceeded', 'billing'],
  ['sessionBudgetExceeded', 'billing'],
  ['unauthorized', 'authentication'],
  ['rateLimitExceeded', 'rate_limit'],
  ['modelNotFound', 'no_such_model'],
  ['contextWindowExceeded', 'rejected'],
  ['badRequest', 'rejected'],
  ['inferenceHookDenied', 'rejected'],
  ['cyberPolicy', 'rejected'],
  ['bioPolicy', 'rejected'],
  ['misalignmentPolicyViolation', 'rejected'],
  ['tooManyDenials', 'rejected'],
]);

const STATUSES = new Map<unknown, ProviderFault>([
  [401, 'authentication'],
  [402, 'billing'],
  [403, 'authentication'],
  [404, 'no_such_model'],
  [429, 'rate_limit'],
]);

/** Some lasting errors have the kind `other`, and only their message tells them apart. */
const MESSAGES: [RegExp, ProviderFault][] = [
  [/^Missing environment variable/, 'authentication'],
  [/"model_not_found"/, 'no_such_model'],
  [/"invalid_request_error"|^Invalid prompt/, 'rejected'],
];

/** `rateLimits` is what Codex last said of the account in this turn. Anything unknown is taken as passing trouble. */
export function faultOf(error: Fields, rateLimits: Fields): Extract<Observation, { type: 'provider_fault' }> {
  const message = clip(asText(error.message) ?? 'The turn failed.', 1000);
  const kind = asText(error.codexErrorInfo) ?? '';
  // A spent subscription and an empty account have the same kind, but only the first has a time.
  const resetAt = kind === 'usageLimitExceeded' ? findReset(rateLimits) : null;
  const [details] = Object.values(asFields(error.codexErrorInfo));
  const fault =
    KINDS.get(kind) ??
    STATUSES.get(asFields(details).httpStatusCode) ??
    MESSAGES.find(([pattern]) => pattern.test(message))?.[1] ??
    'overload';
  return { type: 'provider_fault', fault: resetAt === null ? fault : 'rate_limit', message, resetAt };
}

/** Work goes on only when each window that is used up has been reset. */
function findReset({ primary, secondary }: Fields): number | null {
  const resets = [primary, secondary]
    .map(asFields)
    .flatMap(({ usedPercent, resetsAt }) => (Number(usedPercent) >= 100 ? (asAmount(resetsAt) ?? []) : []));
  return resets.length === 0 ? null : Math.max(...resets) * SECOND;
}
