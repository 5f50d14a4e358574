import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import Database from 'libsql';
import { formatDuration, SECOND } from '../core/duration.js';
import { codeOf, messageOf, UsageError } from '../core/errors.js';

export type Connection = Database.Database;

export const BUSY_TIMEOUT = 5 * SECOND;

const TABLES: Record<string, string[]> = {
  id_seq: ['id'],
  events: ['id', 'ts', 'kind', 'tag', 'body', 'agent'],
  messages: ['id', 'ts', 'sender', 'target', 'body', 'claimed', 'claimed_by', 'claimed_at'],
  agents: ['id', 'ts', 'name', 'pid', 'status'],
};

/** Opens a pipeline's database. Any other file is refused and left as it was. */
export function connect(path: string, timeout: number): Connection {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`no such database: ${path}`);
  if (!stats.isFile()) throw new UsageError(`${path} is not a file`);
  // Closing a writable connection folds the write-ahead log into the file, so the first look is read-only.
  const probe = open(path, 'ro', timeout);
  try {
    checkTables(probe, path);
  } finally {
    probe.close();
  }
  return open(path, 'rw', timeout);
}

export function isLocked(error: unknown): boolean {
  return /^SQLITE_(BUSY|LOCKED)/.test(codeOf(error) ?? '');
}

/** SQLite's errors in the user's terms. Others are returned as they are. */
export function explainError(error: unknown, path: string, timeout: number): unknown {
  if (isLocked(error)) {
    return new UsageError(`${path} is locked: another process has held it for over ${formatDuration(timeout)}`, {
      cause: error,
    });
  }
  if (codeOf(error) === 'SQLITE_NOTADB') return new UsageError(`${path} is not a SQLite database`, { cause: error });
  return codeOf(error)?.startsWith('SQLITE_')
    ? new UsageError(`${path}: ${messageOf(error)}`, { cause: error })
    : error;
}

function open(path: string, mode: 'ro' | 'rw', timeout: number): Connection {
  try {
    // Neither mode creates a file.
    return new Database(`${pathToFileURL(path).href}?mode=${mode}`, { timeout });
  } catch (error) {
    throw new UsageError(`${path} cannot be opened; check its permissions`, { cause: error });
  }
}

function checkTables(connection: Connection, path: string): void {
  // A fault while preparing or running a bare statement carries SQLite's code; one while fetching rows does not.
  connection.exec('SELECT count(*) FROM sqlite_master');
  for (const [table, columns] of Object.entries(TABLES)) {
    const rows = connection.prepare('SELECT lower(name) AS name FROM pragma_table_info(?)').all([table]);
    const missing = columns.find((column) => !(rows as { name: string }[]).some(({ name }) => name === column));
    if (missing === undefined) continue;
    const what = rows.length === 0 ? `table ${table}` : `column ${table}.${missing}`;
    throw new UsageError(`${path} is not a pipeline's database: it has no ${what}`);
  }
}
