import type { Notice } from '../core/notice.js';
import { clip, oneLine, printable } from '../core/text.js';

/** A notice as plain text of at most `limit` characters. The detail gives way, so that the next step survives. */
export function plainText(notice: Notice, limit: number): string {
  const title = oneLine(notice.title, 300);
  const footer = [
    `Project: ${oneLine(notice.project, 300)}`,
    notice.runId && `Run: ${oneLine(notice.runId, 100)}`,
    notice.nextStep && `Next: ${clip(printable(notice.nextStep), 1500)}`,
  ].filter(Boolean);
  const room = limit - [title, '', ...footer].join('\n').length;
  return [title, clip(printable(notice.detail).trim(), room), ...footer].filter(Boolean).join('\n');
}

/** The documented JSON that webhooks and commands get. */
export function jsonPayload(notice: Notice, id: string): object {
  const { kind, title, detail, nextStep, runId, project, at } = notice;
  return { schemaVersion: 1, id, kind, title, detail, nextStep, runId, project, at };
}
