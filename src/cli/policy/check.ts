import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import * as z from 'zod';
import type { Action, Decision } from '../../core/decision.js';
import { UsageError } from '../../core/errors.js';
import { parseObject } from '../../core/fields.js';
import { oneLine, shellQuote } from '../../core/text.js';
import { judge, judgeWith } from '../../policy/judge.js';
import type { Policy } from '../../policy/policy.js';
import { showPart } from '../../policy/rulings.js';
import { shellCall } from '../../profiles/actions.js';
import type { Surroundings } from '../../shell/places.js';
import { printJson, printLine } from '../shared.js';
import { chosenBy } from './chosen.js';

const EXIT_CODES: Record<Action, number> = { allow: 0, deny: 1, escalate: 3 };

const requestSchema = z.object({
  tool_name: z.string(),
  tool_input: z.record(z.string(), z.unknown()).default({}),
  cwd: z.string().optional(),
});

export async function check(words: string[], command: Command): Promise<void> {
  const { stdin = false } = command.opts<{ stdin?: boolean }>();
  if (stdin === words.length > 0) throw new UsageError('give either a command after -- or --stdin');
  const { policy, context, json } = chosenBy(command);
  if (stdin) return checkLines(policy, context);

  // One argument is a shell line; several are the words of one command.
  const line = words.length === 1 ? words.join('') : words.map(quoteWord).join(' ');
  let parts: Pick<Decision, 'decision' | 'part' | 'rule'>[] = [];
  const decision = judgeWith(policy, shellCall(line), context, (findings, places) => {
    parts = findings.map(({ action, part, rule }) => ({
      decision: action,
      part: oneLine(showPart(part, places)),
      rule,
    }));
    return findings;
  });
  process.exitCode = EXIT_CODES[decision.decision];
  if (json) return printJson({ ...decision, parts });
  printLine(`${decision.decision}: ${oneLine(decision.reason, 1000)}`);
  for (const part of parts) printLine(`  ${part.decision.padEnd(8)}  ${part.part}  ←  ${oneLine(part.rule)}`);
}

/** An operator that was quoted to get it past the user's own shell is meant as an operator. */
function quoteWord(word: string): string {
  return /^(\d?[|&;<>]+\d?|[\w~$*?./-]+)$/.test(word) ? word : shellQuote(word);
}

async function checkLines(policy: Policy, context: Surroundings): Promise<void> {
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    if (line.trim() === '') continue;
    const request = requestSchema.safeParse(parseObject(line.trim())).data;
    const { decision, rule, reason } = request
      ? judge(policy, { tool: request.tool_name, input: request.tool_input, cwd: request.cwd }, context)
      : {
          decision: 'deny',
          rule: 'built in: unreadable call',
          reason: 'Expected a JSON object with tool_name and tool_input.',
        };
    printLine(JSON.stringify({ decision, rule, reason }));
  }
}
