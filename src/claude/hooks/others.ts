// The user's own hooks and `ask` rules, which have a say in a call beside Chaperone.
import type { Observation } from '../../core/events.js';
import { asFields, asList, asText, type Fields } from '../../core/fields.js';
import { type UserSettings, valueAt } from '../settings/read.js';
import { callOf } from './payloads.js';

/** A hook on one of these can replace a call's input. */
const REWRITING_EVENTS = ['PreToolUse', 'PermissionRequest'];

/** The hooks that run outside a call, each with what the run observes at that moment. */
const BETWEEN_CALLS: Record<string, Observation['type'][]> = {
  SessionStart: ['agent_started', 'prompt'],
  UserPromptSubmit: ['prompt'],
  PostToolBatch: ['batch'],
  PreCompact: ['compaction'],
  PostCompact: ['compaction'],
  Stop: ['stop'],
  StopFailure: ['provider_fault'],
  SessionEnd: ['agent_exited'],
};

export interface Others {
  askRules: string[];
  /** Of the PreToolUse hooks in the settings. */
  matchers: string[];
  /** Some hook that is not Chaperone's may see a call before it runs. */
  mayHaveHooks: boolean;
}

export function findOthers({ merged, hasExtensions }: UserSettings): Others {
  const hooksOn = (event: string): unknown[] => asList(asFields(merged.hooks)[event]);
  return {
    askRules: asList(valueAt(merged, 'permissions.ask')).flatMap((rule) => asText(rule) ?? []),
    matchers: hooksOn('PreToolUse').map((entry) => asText(asFields(entry).matcher) ?? ''),
    mayHaveHooks: hasExtensions || REWRITING_EVENTS.some((event) => hooksOn(event).length > 0),
  };
}

/** A hook that runs in the background may outlast the call that started it. */
export function findHooked({ merged }: UserSettings): Observation['type'][] {
  const types = Object.entries(asFields(merged.hooks)).flatMap(([event, entries]): Observation['type'][] => {
    const hooks = asList(entries).flatMap((entry) => asList(asFields(entry).hooks).map(asFields));
    const isAsync = hooks.some((hook) => hook.async === true || hook.asyncRewake === true);
    return hooks.length === 0 ? [] : [...(BETWEEN_CALLS[event] ?? []), ...(isAsync ? (['batch'] as const) : [])];
  });
  return [...new Set(types)];
}

/**
 * Whether a PermissionRequest may come from the user's wish to be asked. Claude Code does not say why it asks. When
 * it asks of its own accord it suggests a way to stop asking, which it cannot do for a rule or a hook. Both causes
 * can meet in one call, so a request with suggestions counts too if a hook saw the call or a rule's words are in it.
 */
export function wantsPerson(request: Fields, { askRules, matchers, mayHaveHooks }: Others): boolean {
  const { tool, input } = callOf(request);
  const patterns = askRules.flatMap((rule) => {
    const [, name = '', pattern = '*'] = /^([^(]*)(?:\((.*)\))?$/s.exec(rule) ?? [];
    return namesTool(name, tool) ? [pattern] : [];
  });
  if (asList(request.permission_suggestions).length === 0) return mayHaveHooks || patterns.length > 0;
  const subject = asText(input.command) ?? asText(input.file_path) ?? asText(input.notebook_path) ?? '';
  return matchers.some((matcher) => matches(matcher, tool)) || patterns.some((pattern) => hasWords(subject, pattern));
}

function namesTool(name: string, tool: string): boolean {
  if (name === 'Edit') return /^(Edit|Write|MultiEdit|NotebookEdit)$/.test(tool);
  return name === tool || (/^mcp__|\*$/.test(name) && tool.startsWith(name.replace(/\*$/, '')));
}

function hasWords(subject: string, pattern: string): boolean {
  const words = pattern.replace(/^[.~]?\/+/, '').split(/:?\*+\/?/);
  return words.every((word) => subject.includes(word.trim()));
}

/** A matcher is a list of names or a regular expression. One that cannot be read, such as `*`, matches. */
function matches(matcher: string, tool: string): boolean {
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|, ]+/).includes(tool);
  try {
    return new RegExp(matcher).test(tool);
  } catch (error) {
    if (error instanceof SyntaxError) return true;
    throw error;
  }
}
