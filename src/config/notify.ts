import * as z from 'zod';
import { NOTICE_KINDS, type Notice } from '../core/notice.js';
import { listOf, nonBlank, textOrNumber } from './values.js';
import { variablesIn } from './variables.js';

/** One entry of `notify`, with `${NAME}` still unread. It has exactly one of the four kinds. */
export interface DestinationSetting {
  webhook?: string;
  slack?: string;
  telegram?: { token: string; chatId: string; apiUrl?: string };
  command?: string[];
  /** Left out, every notice is sent. */
  on?: Notice['kind'][];
}

export const DESTINATION_KINDS = ['webhook', 'slack', 'telegram', 'command'] as const;
const VERDICT_KINDS = ['pass', 'fail', 'escalate', 'timeout'] as const;

export function isWebAddress(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

export function destinationSchema(): z.ZodType<DestinationSetting> {
  const address = z
    .string()
    .refine((text) => isWebAddress(text) || variablesIn(text).length > 0, 'expected an http(s) address or ${NAME}');
  return z
    .strictObject({
      webhook: address.describe('An address that is sent each notice as JSON.'),
      slack: address.describe('The address of a Slack incoming webhook.'),
      telegram: z
        .strictObject({ token: nonBlank(), chatId: textOrNumber(), apiUrl: address.optional() })
        .describe("A Telegram bot's token and the chat that it writes to."),
      command: z
        .array(textOrNumber())
        .refine(([program]) => Boolean(program?.trim()), 'expected a program and its arguments')
        .describe('A program and its arguments. It gets each notice as JSON on stdin.'),
      on: listOf(z.enum([...NOTICE_KINDS, 'verdict']))
        .transform((kinds) => kinds.flatMap((kind) => (kind === 'verdict' ? VERDICT_KINDS : [kind])))
        .describe('The kinds of notice to send. Left out, all are sent.'),
    })
    .partial()
    .refine(
      (entry) => DESTINATION_KINDS.filter((kind) => entry[kind] !== undefined).length === 1,
      `expected exactly one of ${DESTINATION_KINDS.join(', ')}`,
    );
}
