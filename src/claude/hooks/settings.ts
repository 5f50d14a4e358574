import { join } from 'node:path';
import { DAY, SECOND } from '../../core/duration.js';
import { asText, type Fields } from '../../core/fields.js';
import { shellQuote } from '../../core/text.js';
import { has } from '../versions.js';

/** Events on which a hook that fails must block what it guards. */
const GATES = ['UserPromptSubmit', 'PreToolUse', 'PermissionRequest', 'PreSkillShellCommand'];
/** Each hook that fires per call costs 10 ms or more, so these are as few as the guardian can do with. */
const REPORTS = ['PostToolBatch', 'Stop', 'StopFailure', 'PreCompact', 'PostCompact'];
/** Only these show a call's input as it ran, and that the person at the terminal let it run. */
export const RESULTS = ['PostToolUse', 'PostToolUseFailure'];
/** What command hooks pass on when there are no HTTP hooks. */
const SCREEN_ONLY_REPORTS = ['UserPromptSubmit', 'Stop', 'StopFailure', 'PreCompact', 'PostCompact'];

/**
 * No hook may time out before the run is over, and Claude Code's timers may count the time that the machine sleeps.
 * Longer would overflow a 32-bit timer.
 */
const HOOK_TIMEOUT = 24 * DAY;

/** The files through which one process of Claude Code and its command hooks talk to the run. */
export interface Exchange {
  settings: string;
  prompt: string;
  /** Payloads of command hooks, one a line. */
  marks: string;
  status: string;
  /** Exists once an HTTP hook has arrived. */
  proof: string;
}

export function exchangeIn(folder: string): Exchange {
  const names = { settings: 'settings.json', prompt: 'prompt', marks: 'marks', status: 'status', proof: 'proof' };
  return Object.fromEntries(Object.entries(names).map(([key, name]) => [key, join(folder, name)])) as typeof names;
}

export interface HookSetup {
  /** Null for `--screen-only`. */
  server: { url: string; token: string } | null;
  exchange: Exchange;
  signalFile: string;
  version: string | undefined;
  interactive: boolean;
  reduced: boolean;
  userStatusLine: Fields;
  /** For when another hook may rewrite calls. */
  hearsResults?: boolean;
}

/** The one `--settings` file of a launch. */
export function hookSettings(setup: HookSetup): Fields {
  const hearsSkills = setup.server !== null && has(setup.version, 'skillShellHook');
  const hooks: Record<string, { hooks: Fields[] }[]> = {};
  for (const [event, hook] of [...commandHooks(setup), ...httpHooks(setup, hearsSkills)]) {
    hooks[event] = [...(hooks[event] ?? []), { hooks: [hook] }];
  }
  return {
    hooks,
    disableAllHooks: false,
    statusLine: statusLine(setup),
    // If the user has Claude Code's sandbox on, HTTP hooks pass through its network filter. Otherwise this does nothing.
    ...(setup.server && { sandbox: { network: { allowedDomains: [new URL(setup.server.url).host] } } }),
    ...(!hearsSkills && { disableSkillShellExecution: true }),
    ...(!setup.interactive && {
      // With animation, newer releases hide the token count while an answer streams.
      prefersReducedMotion: setup.version === undefined || has(setup.version, 'stillTokenCount'),
      spinnerTipsEnabled: false,
      promptSuggestionEnabled: false,
      permissions: { deny: unattendedDenials(setup) },
    }),
  };
}

function unattendedDenials({ server, reduced }: HookSetup): string[] {
  return [
    // Plan mode ends in a dialog that only a person can answer, and so does a question that no hook hears.
    'EnterPlanMode',
    ...(server ? [] : ['AskUserQuestion']),
    ...(reduced ? ['Agent', 'Workflow', 'Monitor'] : []),
  ];
}

function httpHooks({ server, hearsResults, interactive }: HookSetup, hearsSkills: boolean): [string, Fields][] {
  if (!server) return [];
  // An event that Claude Code does not know makes it open a dialog.
  const events = [...GATES, ...REPORTS, ...(hearsResults || interactive ? RESULTS : [])].filter(
    (event) => hearsSkills || event !== 'PreSkillShellCommand',
  );
  return events.map((event) => [
    event,
    {
      type: 'http',
      url: `${server.url}/${event}`,
      headers: { Authorization: `Bearer ${server.token}` },
      timeout: HOOK_TIMEOUT / SECOND,
      ...(GATES.includes(event) && { onFailure: 'block' }),
    },
  ]);
}

function commandHooks({ server, exchange, signalFile }: HookSetup): [string, Fields][] {
  const ring = `touch ${shellQuote(signalFile)} 2>/dev/null`;
  const mark = `{ cat; echo; } >> ${shellQuote(exchange.marks)}; ${ring}`;
  const proven = `[ -e ${shellQuote(exchange.proof)} ]`;
  const holdUntilProven = [
    `${proven} && exit 0`,
    mark,
    `i=0; while [ $i -lt 1500 ]; do ${proven} && exit 0; sleep 0.02; i=$((i + 1)); done`,
    'echo "Chaperone hears no HTTP hooks" >&2; exit 2',
  ].join('; ');
  const commands: [string, string][] = [
    ['SessionStart', `${mark}; exit 0`],
    ['Notification', `${ring}; exit 0`],
    ...(server
      ? [['UserPromptSubmit', holdUntilProven] as [string, string]]
      : SCREEN_ONLY_REPORTS.map((event): [string, string] => [event, `${mark}; exit 0`])),
  ];
  return commands.map(([event, command]) => [event, { type: 'command', command }]);
}

/** The status line is the only live source of the cost. The user's own gets the same input. */
function statusLine({ exchange, userStatusLine }: HookSetup): Fields {
  const repeat = `printf '%s\\n' "$status_json"`;
  const own = asText(userStatusLine.command);
  const command = `IFS= read -r status_json; ${repeat} >> ${shellQuote(exchange.status)}`;
  return { ...userStatusLine, type: 'command', command: own ? `${command}; ${repeat} | (\n${own}\n)` : command };
}
