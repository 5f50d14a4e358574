import { mkdirSync, readFileSync } from 'node:fs';
import { defaultSettings } from '../../src/config/defaults.js';
import { MINUTE } from '../../src/core/duration.js';
import { JOURNAL_FORMAT, type JournalEvent, type Started } from '../../src/core/events.js';
import type { Reason } from '../../src/core/verdict.js';
import { newRunId, runFolder } from '../../src/journal/folders.js';
import { appendToJournal } from '../../src/journal/write.js';
import { ownIdentity } from '../../src/runs/claim.js';
import { sha256 } from '../../src/system/hash.js';

/** No process has this start time. */
export const DEAD = { pid: process.pid, startTime: 'long ago' };

/** Times are given in minutes before now. */
export const ago = (minutes: number) => Math.round(Date.now() - minutes * MINUTE);
export const event = (minutes: number, type: string, fields = {}) =>
  ({ at: ago(minutes), type, ...fields }) as JournalEvent;
export const heartbeat = (minutes = 0) => event(minutes, 'heartbeat');
export const became = (minutes: number, state: string, activity = 'working') =>
  event(minutes, 'status', { state, activity });

export const decided = (minutes: number, decision: string, call: string, callId = 1) =>
  event(minutes, 'decision', { callId, tool: 'Bash', call, key: call, decision, rule: 'a-rule', reason: 'A reason.' });

export const held = (minutes: number, callId = 1, kind = 'approval') => [
  event(minutes, 'held', { callId, kind, call: 'kubectl apply', reason: 'It changes a cluster.' }),
  became(minutes, 'waiting', 'waiting_for_person'),
];

export const ended = (minutes: number, reason: Reason = 'verified') => [
  event(minutes, 'verdict', { reason, summary: 'What happened.', trigger: null }),
  event(minutes, 'closed', {
    changes: { files: [], insertions: 0, deletions: 0, commits: [] },
    ...{ planned: false, lastOutput: '', warnings: [], artifacts: { result: '/gone/result.json' } },
  }),
];

/** Stores runs of one project. Unless a run names another supervisor, this process is its live one. */
export function runStore(state: string, project: string, settingsFile?: string) {
  const settingsFiles = settingsFile
    ? [{ path: settingsFile, sha256: sha256(readFileSync(settingsFile, 'utf8')) }]
    : [];
  return (minutes: number, events: JournalEvent[], changes: Partial<Started> = {}) => {
    const folder = runFolder(state, changes.runId ?? newRunId());
    const started = event(minutes, 'started', {
      ...{ format: JOURNAL_FORMAT, version: '0.0.0', runId: folder.id, resumedFrom: null, task: 'Fix the sum' },
      ...{ project, workspace: changes.project ?? project, worktree: null, interactive: false, detached: false },
      ...{
        supervisor: ownIdentity(),
        settings: { ...defaultSettings(), sandbox: false },
        flags: {},
        config: null,
        configRef: null,
      },
      ...{ settingsFiles, policy: { name: 'default', sources: [] }, checks: ['true'], deadline: null, payer: 'a key' },
      ...changes,
    });
    mkdirSync(folder.dir, { recursive: true });
    appendToJournal(folder.journal, [started, ...events]);
    return folder;
  };
}
