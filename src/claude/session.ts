import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Briefing } from '../agent/contract.js';
import { type HookRequest, startHookServer } from '../agent/hook-server.js';
import { createLink } from '../agent/link.js';
import type { Session, SessionStart } from '../agent/sessions.js';
import type { Supervisor } from '../core/agent.js';
import { asFields } from '../core/fields.js';
import { type Environment, SIGNAL_FILE } from '../core/layout.js';
import type { Confinement } from '../core/sandbox.js';
import type { Settings } from '../core/settings.js';
import type { BoundedRegex } from '../system/regex.js';
import { type Display, openTerminal } from '../terminal/terminal.js';
import type { Account } from './account.js';
import { commandLine } from './command-line.js';
import { launchEnvironment } from './environment.js';
import type { Executable } from './executable.js';
import { withFirstLine } from './first-line.js';
import { createLagCheck, LAG } from './hooks/catch-up.js';
import { listenToHooks } from './hooks/listener.js';
import { findOthers } from './hooks/others.js';
import { exchangeIn, hookSettings } from './hooks/settings.js';
import { rememberPlaceholders } from './placeholders.js';
import { confine } from './sandbox/confine.js';
import { readLastOutput } from './screen/output.js';
import { configFolder } from './settings/files.js';
import { overridesOf } from './settings/overrides.js';
import { readUserSettings, valueAt } from './settings/read.js';
import { detailsOf } from './tools.js';
import { meterCost } from './transcript/cost.js';
import type { Transcript } from './transcript/transcript.js';
import { watchSession } from './watch.js';

export interface SessionOptions extends Briefing {
  supervisor: Supervisor;
  executable: Executable;
  settings: Settings;
  account: Account;
  workspace: string;
  env: Environment;
  markingLine: string | undefined;
  /** A new private folder. */
  folder: string;
  transcript: Transcript;
  display: Display;
  onClose: SessionStart['onClose'];
  sandbox: Confinement | undefined;
  interactive: boolean;
  extractPatterns: BoundedRegex[];
  personIsTyping(): boolean;
  /** Polls, and reports the usage, ahead of the clock. */
  catchUp(): void;
  model: string | null;
  reduced: boolean;
}

/** One process of Claude Code, heard through all its channels. */
export interface ClaudeSession extends Session {
  cost(): number | null;
}

export async function startSession(options: SessionOptions): Promise<ClaudeSession> {
  const { supervisor, settings, workspace, transcript, interactive, reduced } = options;
  const { screenOnly } = settings;
  const muted = new AbortController();
  const manner = { interactive, screenOnly, reduced };
  const userSettings = readUserSettings({ folder: workspace, env: options.env, args: settings.claudeArg });
  const link = createLink(supervisor, muted.signal, workspace, (call) => detailsOf(call, workspace, userSettings.env));
  const hasSandbox = !options.sandbox && valueAt(userSettings.merged, 'sandbox.enabled') === true;
  if (hasSandbox) options.onClose(rememberPlaceholders(workspace));
  const exchange = exchangeIn(options.folder);
  mkdirSync(options.folder, { recursive: true, mode: 0o700 });
  transcript.follow(expectedTranscript(options));
  transcript.read();
  const cost = meterCost(exchange.status, options.resume, transcript.savedCost);

  const others = findOthers(userSettings);
  const listener = listenToHooks({
    link,
    exchange,
    transcript,
    screenOnly,
    others,
    firstContext: options.firstContext,
  });
  const mustWait = createLagCheck(transcript, settings.maxCost !== undefined);
  const confined = confine(options.sandbox, options.folder, link.observe);
  function onHook(given: HookRequest): void {
    const hook = confined.hear(given);
    if (mustWait(hook))
      link.background(() =>
        sleep(LAG)
          .then(options.catchUp)
          .then(() => listener.onHttp(hook)),
      );
    else listener.onHttp(hook);
  }
  const server = screenOnly ? null : await startHookServer(onHook, supervisor.fail);
  if (server) options.onClose(server.close);
  const hooks = hookSettings(
    confined.hookSetup({
      server,
      exchange,
      signalFile: join(workspace, SIGNAL_FILE),
      version: options.executable.version,
      interactive,
      reduced,
      userStatusLine: asFields(userSettings.merged.statusLine),
      hearsResults: others.mayHaveHooks,
    }),
  );
  writeFileSync(
    exchange.settings,
    JSON.stringify(confined.settings({ ...overridesOf(userSettings, options.account, manner), ...hooks })),
    { mode: 0o600 },
  );
  const terminal = openTerminal({
    ...commandLine({
      ...options,
      executable: options.executable.path,
      settingsFile: exchange.settings,
      promptFile: exchange.prompt,
      verbose: !interactive,
      extra: settings.claudeArg,
    }),
    ...options.display,
    cwd: workspace,
    env: launchEnvironment(withFirstLine(options.env, options.markingLine, options.folder), manner),
    mirror: interactive,
  });
  const watch = watchSession(options, { terminal, link, listener, userSettings });
  options.onClose(watch.close);
  return {
    terminal,
    poll(): void {
      confined.poll();
      watch.poll();
    },
    type: watch.type,
    cost,
    lastOutput: () => readLastOutput(terminal.view()),
    mute: () => muted.abort(),
  };
}

/** Hooks name the transcript. This guess is for seeing that the agent works when none arrives. */
function expectedTranscript({ env, workspace, sessionId }: SessionOptions): string {
  return join(configFolder(env), 'projects', workspace.replace(/[^a-z\d]/gi, '-'), `${sessionId}.jsonl`);
}
