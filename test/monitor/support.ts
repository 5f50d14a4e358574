import { readFileSync } from 'node:fs';
import Database from 'libsql';
import { onTestFinished } from 'vitest';
import { loadRules } from '../../src/monitor/rules.js';
import { watchPipeline } from '../../src/monitor/watch.js';
import { tempDir } from '../support/temp.js';

const schema = readFileSync(new URL('../fixtures/monitor/schema.sql', import.meta.url), 'utf8');
const rules = loadRules();

/** One pass by a monitor that has just started, so that every test also crosses restarts. */
export async function passOver(database: string, options = {}) {
  const passes = [];
  const project = tempDir();
  const defaults = { name: 'monitor', escalateTo: 'orchestrator', rules, project, env: { HOME: project }, warn() {} };
  await watchPipeline({ ...defaults, database, onPass: (pass) => passes.push(pass), ...options });
  return passes[0];
}

export function pipeline() {
  const dir = tempDir();
  const path = `${dir}/run #1?.db`;
  const db = new Database(path, { timeout: 5000 });
  onTestFinished(() => void db.close());
  db.exec(`${schema} PRAGMA synchronous = OFF;`);
  const insert = (table: string, row: object) => {
    const slots = Object.keys(row).map(() => '?');
    db.exec('BEGIN IMMEDIATE; INSERT INTO id_seq DEFAULT VALUES');
    db.prepare(`INSERT INTO ${table} (id, ${Object.keys(row)}) VALUES (last_insert_rowid(), ${slots})`).run(
      Object.values(row),
    );
    db.exec('COMMIT');
  };
  const log = (tag: string, body = '', minutesAgo = 0, kind = 'summary') =>
    insert('events', { kind, tag, body, ts: new Date(Date.now() - minutesAgo * 60_000).toISOString().slice(0, -1) });
  const column = (sql: string) => db.prepare(sql).raw().all().flat();
  return {
    dir,
    path,
    db,
    insert,
    log,
    column,
    mail: (body: string, target = 'monitor') => insert('messages', { sender: 'orchestrator', target, body }),
    sent: () => column("SELECT body FROM messages WHERE sender = 'monitor' AND target = 'orchestrator'"),
    states: () => column("SELECT body FROM events WHERE tag = 'pipeline-state'"),
    pass: (options = {}) => passOver(path, options),
  };
}
