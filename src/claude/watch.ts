import type { Link } from '../agent/link.js';
import { isSuspended } from '../process/processes.js';
import type { BoundedRegex } from '../system/regex.js';
import type { Terminal } from '../terminal/terminal.js';
import { rememberLocalSettings } from './declined-servers.js';
import { createHookWatch } from './hook-watch.js';
import type { HookListener } from './hooks/listener.js';
import { watchSignal } from './hooks/signal.js';
import { readFocus } from './screen/focus.js';
import { typePrompt } from './screen/keyboard.js';
import { createDialogReader } from './screen/reader.js';
import { createTokenReader, createTurnReader } from './screen/turns.js';
import { readChatKeys } from './settings/keybindings.js';
import type { UserSettings } from './settings/read.js';
import type { Transcript } from './transcript/transcript.js';

/** Between looks, while it is the screen that the agent may be waiting on. */
const EAGER_MS = 60;

interface Watching {
  settings: { screenOnly: boolean };
  workspace: string;
  transcript: Transcript;
  interactive: boolean;
  extractPatterns: BoundedRegex[];
  personIsTyping(): boolean;
}

interface Channels {
  terminal: Terminal;
  link: Link;
  listener: HookListener;
  userSettings: UserSettings;
}

interface Watch {
  poll(): void;
  type(text: string, interrupt: boolean): void;
  close(): void;
}

/** Listens to all that is not an HTTP hook: the signal file, the screen and the transcript. */
export function watchSession(watching: Watching, { terminal, link, listener, userSettings }: Channels): Watch {
  const { workspace, transcript, interactive, personIsTyping } = watching;
  const { screenOnly } = watching.settings;
  const { heard } = listener;
  const keyboard = { terminal, signal: link.signal };
  let restoreSettings: (() => void) | undefined;
  let typing = Promise.resolve();
  let nextLook: NodeJS.Timeout | undefined;

  const readTokens = createTokenReader(link);
  const turns = createTurnReader(link);
  const findHookFault = createHookWatch(listener, userSettings);
  const readDialogs = createDialogReader({
    ...watching,
    keyboard,
    link,
    heard,
    screenOnly,
    onDialog({ name }): void {
      if (name.startsWith('MCP')) restoreSettings ??= rememberLocalSettings(workspace, userSettings.env);
    },
    type: (text) => type(text, false),
  });

  function look(): void {
    if (link.signal.aborted) return;
    listener.readMarks();
    const view = terminal.view();
    const focus = readFocus(view);
    const growth = transcript.read();
    if (growth.grew) link.observe({ type: 'progress', by: growth.modelSpoke ? 'model' : 'transcript' });
    if (heard.prompts > 0 || focus.kind === 'input') takeBackRefusals();
    readTokens(focus);
    readDialogs(focus);
    if (screenOnly && !heard.commandHooks) turns.read(focus, view);
    const summary = screenOnly ? undefined : findHookFault(focus, growth);
    // A suspended agent says nothing about its hooks. It is a stall.
    if (summary && !isSuspended(terminal.pid))
      link.observe({ type: 'fault', reason: 'hooks_unavailable', summary, trigger: null });
    // A dialog is acted on once it has stood still, which no output announces.
    if (!interactive && focus.kind !== 'input' && focus.kind !== 'nothing' && heard.waiting === 0) lookSoon();
  }

  function lookSoon(): void {
    nextLook ??= setTimeout(() => {
      nextLook = undefined;
      link.background(async () => look());
    }, EAGER_MS);
  }

  function takeBackRefusals(): void {
    restoreSettings?.();
    restoreSettings = undefined;
  }

  function type(text: string, interrupt: boolean): void {
    const keys = readChatKeys(userSettings.env);
    const prompt = { text, interrupt, keys, personIsTyping, promptsHeard: (): number => heard.prompts };
    typing = typing.then(() => typePrompt(keyboard, prompt)).then(turns.expectTurn);
    link.background(() => typing);
  }

  const signalFile = watchSignal(workspace, lookSoon);
  terminal.onRender(() => heard.lastHttp === undefined && lookSoon());
  return {
    poll(): void {
      signalFile.consume();
      look();
    },
    type,
    close(): void {
      clearTimeout(nextLook);
      signalFile.close();
      takeBackRefusals();
    },
  };
}
