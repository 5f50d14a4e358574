// An outbox holds a folder for each notice: `notice.json`, and an empty file for each destination, whose name is its
// state. Every change of state is one rename, which only one of several processes can win.

import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../core/errors.js';
import { parseObject } from '../core/fields.js';
import type { Notice } from '../core/notice.js';
import { ifExists } from '../system/expected-errors.js';
import { sha256 } from '../system/hash.js';

const NOTICE_FOLDER = /^[0-9a-f]{32}$/;
const WAITING = /^(\w+)\.due-(\d+)$/;

/** One notice on its way to one destination. */
export interface Delivery {
  noticeId: string;
  destinationId: string;
  /** Until then, another process is sending it. */
  dueAt: number;
  path: string;
}

export function noticeIdOf(key: string): string {
  return sha256(key).slice(0, 32);
}

/** Gives false where the notice was stored before. */
export function storeNotice(outbox: string, noticeId: string, notice: Notice, destinationIds: string[]): boolean {
  const folder = join(outbox, noticeId);
  if (existsSync(folder)) return false;
  mkdirSync(outbox, { recursive: true, mode: 0o700 });
  const draft = mkdtempSync(join(outbox, 'draft-'));
  try {
    writeFileSync(join(draft, 'notice.json'), JSON.stringify(notice), { flush: true });
    for (const id of destinationIds) writeFileSync(join(draft, `${id}.due-0`), '');
    renameSync(draft, folder);
    return true;
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (existsSync(folder)) return false;
    throw error;
  }
}

/** Undefined if its file is gone or damaged. */
export function readNotice(delivery: Delivery): Notice | undefined {
  const path = join(dirname(delivery.path), 'notice.json');
  return ifExists(() => parseObject(readFileSync(path, 'utf8')) as Notice | undefined);
}

export function listWaiting(outbox: string): Delivery[] {
  const noticeIds = list(outbox).filter((name) => NOTICE_FOLDER.test(name));
  return noticeIds.flatMap((noticeId) =>
    list(join(outbox, noticeId)).flatMap((name) => {
      const [, destinationId, dueAt] = WAITING.exec(name) ?? [];
      return destinationId
        ? [{ noticeId, destinationId, dueAt: Number(dueAt), path: join(outbox, noticeId, name) }]
        : [];
    }),
  );
}

/** Gives undefined where another process moved it first. */
export function move(delivery: Delivery, state: `due-${number}` | 'delivered' | 'dropped'): Delivery | undefined {
  const path = join(dirname(delivery.path), `${delivery.destinationId}.${state}`);
  try {
    renameSync(delivery.path, path);
    return { ...delivery, path };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** A Retry-After speaks for the destination, whichever notice comes next. */
export function holdUntil(outbox: string, destinationId: string, time: number): void {
  writeFileSync(join(outbox, `${destinationId}.hold`), String(time));
}

export function heldUntil(outbox: string, destinationId: string): number {
  const path = join(outbox, `${destinationId}.hold`);
  return existsSync(path) ? Number(readFileSync(path, 'utf8')) || 0 : 0;
}

function list(folder: string): string[] {
  // Most runs have no outbox, and an exception costs more than a look.
  return existsSync(folder) ? (ifExists(() => readdirSync(folder)) ?? []) : [];
}
