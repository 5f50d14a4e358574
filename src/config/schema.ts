import { z } from 'zod';
import type { Environment } from '../core/layout.js';
import { NOTICE_KINDS } from '../core/notice.js';
import type { DestinationSetting, GuardianSettings, Settings, WatchdogSettings } from '../core/settings.js';
import { duration, filledText, isHttpUrl, listOf, toList } from './fields.js';
import { expandVariables, readVariable, variablesIn } from './variables.js';

/** What one source of settings says, checked and in the units of `Settings`. */
export interface Layer extends Partial<Omit<Settings, 'guardian' | 'watchdog'>> {
  guardian?: Partial<GuardianSettings>;
  watchdog?: { stages?: Partial<WatchdogSettings['stages']> };
  notify?: DestinationSetting[];
}

const SERVICES = ['webhook', 'slack', 'telegram', 'command'] as const;

/** Built on demand, so that a command that reads no settings does not pay for it. */
export function layerSchema(origin: 'file' | 'code', env: Environment): z.ZodType<Layer> {
  const time = duration(origin);
  const text = filledText();
  const count = z.int().min(0);
  return z
    .strictObject({
      policy: text.describe('A preset (strict, balanced, trusting) or the path of a policy file.'),
      verify: z
        .union([text, z.array(text), z.literal(false)])
        .transform((checks) => (checks === false ? [] : toList(checks)))
        .describe('The commands that must pass. false or [] chooses to have none.'),
      protect: listOf(text).describe('Globs of more files that the agent may not change.'),
      strict: z.boolean().describe('Withhold PASS when nothing changed, or when tests were removed.'),
      fixRounds: count.describe('Times that failing checks go back to the agent.'),
      maxDenials: z
        .int()
        .min(1)
        .describe('Replies in a row with a denied call and no allowed one, until the run ends.'),
      onEscalate: z.enum(['stop', 'wait', 'defer']).describe('What follows a call that the policy escalates.'),
      timeout: time.describe('The limit for the whole run, checks included, such as 40m.'),
      stallTimeout: time.describe('The limit for time without progress, such as 5m.'),
      restarts: count.describe('Times that the agent may be restarted.'),
      plan: z.enum(['auto', 'always', 'never']).describe('Whether the agent plans first.'),
      model: text.describe('The model that Claude Code uses.'),
      fallbackModel: listOf(text).transform(splitAtCommas).describe('Models to turn to when the provider fails.'),
      maxCost: z.number().positive().describe('The budget of a run, in US dollars.'),
      auth: z.enum(['key', 'subscription']).describe('Who pays, where both are possible.'),
      worktree: z.boolean().describe('Work on a new branch in a new git worktree.'),
      setup: text.describe('The command that prepares the worktree.'),
      claude: text.describe('The Claude Code program: a name on PATH, or a path.'),
      claudeArg: listOf(z.union([z.string(), z.number().transform(String)])).describe(
        'More arguments for Claude Code.',
      ),
      screenOnly: z.boolean().describe('Use no HTTP hooks. Calls that never prompt go unjudged.'),
      artifacts: text.describe('The folder for results.'),
      guardian: guardianSchema(time).describe('Thresholds of the detectors.'),
      watchdog: watchdogSchema(time, env).describe(
        'Limits that chaperone watchdog applies. ${NAME} reads the environment.',
      ),
      notify: listOf(destinationSchema()).describe('Where notices go. ${NAME} reads the environment.'),
    })
    .partial();
}

/** For editors. */
export function settingsJsonSchema(): object {
  const schema = z.toJSONSchema(layerSchema('file', {}), { io: 'input', target: 'draft-7' });
  return { ...schema, title: 'Chaperone settings', description: 'The contents of chaperone.yaml.' };
}

function splitAtCommas(names: string[]): string[] {
  return names.flatMap((name) => name.split(',').map((part) => part.trim())).filter(Boolean);
}

function guardianSchema(time: z.ZodType<number>): z.ZodType<Layer['guardian']> {
  const percent = z.number().positive().max(100);
  return z
    .strictObject({
      quietAfter: time.describe('Time without progress until the status says "quiet".'),
      loopWarn: z.int().min(2).describe('Repeats at which the agent is told that it loops.'),
      loopLimit: z.int().min(2).describe('Repeats at which the run ends.'),
      loopCycle: z.int().min(1).describe('The longest cycle of calls that counts as a loop.'),
      failureWindow: time.describe('The span over which failing calls are counted.'),
      failureCalls: z.int().min(1).describe('The fewest calls in that span for the rate to count.'),
      failurePercent: percent.describe('The share of failing calls over which the agent is told.'),
      resourceWindow: time.describe('How long CPU or memory must stay over its threshold.'),
      cpuPercent: percent.describe('The threshold for CPU use.'),
      memoryPercent: percent.describe('The threshold for memory use.'),
      diskPercent: percent.describe('The threshold for disk use.'),
      diskFreeMb: z.number().min(0).describe('The threshold for free disk space, in megabytes.'),
      backgroundWait: time.describe('How long a stop waits for background work before the checks run.'),
      backoff: time.describe('The first pause after a provider fault. It doubles with each further one.'),
      modelCooldown: time.describe('The longest that a failing model is left alone.'),
    })
    .partial();
}

function watchdogSchema(time: z.ZodType<number>, env: Environment): z.ZodType<Layer['watchdog']> {
  const limit = z.preprocess((value, context) => {
    if (typeof value !== 'string') return value;
    const unset = variablesIn(value).find((name) => readVariable(name, env) === '');
    if (unset) context.issues.push({ code: 'custom', message: `the variable ${unset} is not set`, input: value });
    return expandVariables(value, env);
  }, time);
  const stages = z.strictObject({ plan: limit, implement: limit, verify: limit }).partial();
  return z.strictObject({ stages: stages.describe('How long each stage may take, such as 45m.') }).partial();
}

function destinationSchema(): z.ZodType<DestinationSetting> {
  const text = filledText();
  const url = z
    .string()
    .refine((value) => variablesIn(value).length > 0 || isHttpUrl(value), 'expected an http or https URL, or ${NAME}');
  const telegram = z.strictObject({
    token: text.describe("The bot's token."),
    chatId: z.union([text, z.int()]).describe("The chat's number, or @channel."),
    apiUrl: url.describe('A Bot API server other than https://api.telegram.org.').optional(),
  });
  return z
    .strictObject({
      webhook: url.describe('A URL that gets each notice as JSON.'),
      slack: url.describe('The URL of a Slack incoming webhook.'),
      telegram: telegram.describe('A Telegram bot and chat.'),
      command: z
        .array(z.union([z.string(), z.number().transform(String)]))
        .refine(([program]) => Boolean(program?.trim()), 'must start with a program')
        .describe('A program and its arguments. It gets each notice as JSON on stdin.'),
      on: listOf(z.enum([...NOTICE_KINDS, 'verdict'])).describe('The kinds of notice to send. Left out, all.'),
    })
    .partial()
    .refine(
      (entry) => SERVICES.filter((service) => entry[service] !== undefined).length === 1,
      `expected exactly one of ${SERVICES.join(', ')}; start each destination with "- "`,
    );
}
