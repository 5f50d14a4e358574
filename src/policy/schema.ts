// Each schema is built on first use, since a run under a preset needs none of them.
import * as z from 'zod';
import { listOf, nonBlank } from '../config/values.js';
import { KINDS } from '../shell/effects.js';

const patterns = (description: string): z.ZodOptional<z.ZodType<string[]>> =>
  listOf(nonBlank()).describe(description).optional();

const ruleSchema = z.lazy(() =>
  z.strictObject({
    command: patterns('The program, its subcommands in order, then flags anywhere. * is a wildcard.'),
    exact: patterns('A command with these arguments and no more. A * by itself stands for any one argument.'),
    read: patterns('Globs from the project root, or from ~, $TMP or /.'),
    write: patterns('Globs from the project root, or from ~, $TMP or /.'),
    except: patterns('Globs that `read` and `write` leave out.'),
    fetch: patterns('Host names. * is a wildcard.'),
    tool: patterns('Tool names. * is a wildcard.'),
    kind: listOf(z.enum(KINDS)).describe('What no pattern can say.').optional(),
    reason: nonBlank().describe('The agent is told this. Say what to do instead.').optional(),
    summary: nonBlank()
      .describe("A few words that stand for the patterns in the agent's outline of the policy.")
      .optional(),
    examples: z
      .strictObject({ match: patterns('What the rule must match.'), noMatch: patterns('What it must not match.') })
      .describe('Checked when the policy is loaded.')
      .optional(),
  }),
);

export type RuleEntry = z.infer<typeof ruleSchema>;

const rules = (description: string): z.ZodType<(string | RuleEntry)[] | null | undefined> =>
  listOf(z.union([nonBlank(), ruleSchema]))
    .nullable()
    .describe(description)
    .optional();

export const TRUST_LEVELS = { 'Full Control': 'strict', Balanced: 'balanced', 'Trust Mode': 'trusting' } as const;

export const rulesSchema = z.lazy(() =>
  z.strictObject({
    extends: nonBlank().describe('A preset (strict, balanced, trusting) or a path from this file.').optional(),
    default: z.enum(['deny', 'escalate', 'allow']).describe('For calls that no rule matches.').optional(),
    sandboxed: z
      .enum(['allow', 'same'])
      .describe('In the sandbox: allow the shell commands that no rule matches, or judge them the same as outside.')
      .optional(),
    allow: rules('What goes ahead.'),
    deny: rules('What is refused, with advice.'),
    escalate: rules('What needs a person.'),
    autoApprove: rules('The older name of `allow`.'),
    trustLevel: z.enum(['Full Control', 'Balanced', 'Trust Mode']).describe('The older form of `extends`.').optional(),
  }),
);

export const wrappedSchema = z.strictObject({ POLICIES: rulesSchema });

export const orderedSchema = z.lazy(() => {
  const answer = {
    action: z
      .string()
      .regex(/^\s*(submit\s+["']?[yn]|stop|escalate)/i, 'must start with submit "y", submit "n" or STOP'),
    response: z.string().optional(),
    log: z.string().optional(),
    description: z.string().optional(),
  };

  return z.strictObject({
    version: z.union([z.string(), z.number()]).optional(),
    description: z.string().optional(),
    extract_patterns: z
      .array(z.union([nonBlank(), z.strictObject({ pattern: nonBlank(), description: z.string().optional() })]))
      .optional(),
    classification: z.record(z.string(), z.strictObject({ patterns: listOf(nonBlank()), ...answer })),
    default: z.strictObject(answer).optional(),
    circuit_breaker: z
      .strictObject({
        max_consecutive_failures: z.int().min(1).optional(),
        ...answer,
        action: z.string().optional(),
        message: z.string().optional(),
      })
      .optional(),
  });
});

/** For editors. */
export function policyJsonSchema(): object {
  const forms = z.union([rulesSchema, wrappedSchema, orderedSchema]);
  return { title: 'Chaperone policy', ...z.toJSONSchema(forms, { io: 'input', target: 'draft-7', reused: 'ref' }) };
}

export type RulesData = z.infer<typeof rulesSchema>;
